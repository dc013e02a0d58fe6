use std::collections::BTreeSet;

use super::*;
use crate::{Semiring, reference};

const SMALL: [&str; 6] = [
    "gen:grid5:70",
    "gen:grid27:9",
    "gen:fem:5",
    "gen:uniform:3000:7",
    "gen:rmat:12:8",
    "gen:docs:900:500:20",
];

fn workload(name: &str) -> Csr<f32> {
    generate(name).unwrap()
}

fn square_nnz(a: &Csr<f32>) -> u64 {
    reference::matmul_panels(a, a, &Semiring::PLUS_TIMES, &Default::default(), 0).unwrap().nnz()
}

#[test]
fn workloads_are_valid_with_values_in_range() {
    for name in SMALL {
        let a = workload(name);
        let (row_offsets, columns, values) = a.clone().into_parts();
        assert!(values.iter().all(|value| (0.5..1.5).contains(value)), "{name}");
        assert_eq!(Csr::new(a.rows(), a.cols(), row_offsets, columns, values).unwrap(), a);
        let integers = generate::<i32>(name).unwrap();
        assert!(integers.values().iter().all(|value| (1..=9).contains(value)), "{name}");
        assert_eq!(integers.columns(), a.columns());
    }
}

#[test]
fn workloads_depend_on_the_seed_and_not_on_the_threads() {
    let pool = |threads| rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
    let (one, five) = (pool(1), pool(5));
    for name in SMALL {
        let a = one.install(|| workload(name));
        assert!(a == five.install(|| workload(&format!("{name}@0"))), "{name}");
        assert!(a != workload(&format!("{name}@1")), "{name}");
    }
}

#[test]
fn stencils_have_their_exact_counts() {
    assert_eq!(workload("gen:grid5:3").entries(4).0, [1, 3, 4, 5, 7]);
    assert_eq!(square_nnz(&workload("gen:grid5:256")), 846_852);
    // Along each axis of a cube, a point has 3 neighbours and reaches 5, fewer at the ends.
    let (grid, fem) = (workload("gen:grid27:6"), workload("gen:fem:6"));
    assert_eq!((grid.nnz(), square_nnz(&grid)), (16 * 16 * 16, 24 * 24 * 24));
    assert_eq!((fem.nnz(), square_nnz(&fem)), (9 * grid.nnz(), 9 * 24 * 24 * 24));
}

#[test]
fn terms_follow_their_weights() {
    let a = workload("gen:docs:100000:1000:1");
    let weight = |terms: std::ops::Range<u32>| terms.map(|t| 1.0 / f64::from(t + 100)).sum::<f64>();
    for terms in [0..50, 50..100, 100..300, 700..1000] {
        let share = a.columns().iter().filter(|&term| terms.contains(term)).count() as f64 / 1e5;
        assert!((share - weight(terms) / weight(0..1000)).abs() < 0.006);
    }
}

#[test]
fn the_heaviest_rmat_vertex_has_its_share_and_is_shuffled() {
    let a = workload("gen:rmat:14:1");
    let hub = (0..a.rows()).max_by_key(|&row| a.span(row).len()).unwrap();
    // 2^14 · 0.76^14 = 351 draws, of which a few repeat.
    assert!(hub != 0 && (250..351).contains(&a.span(hub).len()));
}

#[test]
fn sizes_of_zero_give_no_entries() {
    for name in ["grid5:0", "fem:0", "uniform:0:3", "uniform:3:0", "docs:3:0:2", "rmat:0:0"] {
        assert_eq!(workload(&format!("gen:{name}")).nnz(), 0);
    }
}

#[test]
fn bad_names_and_huge_sizes_are_errors() {
    for name in ["grid5:3", "gen:grid5", "gen:grid5:3:3", "gen:fem:-1", "gen:fem:2@", "gen:x:1"] {
        assert!(matches!(generate::<f32>(name), Err(Error::InvalidArgument(_))), "{name}");
    }
    let huge = u64::MAX;
    for name in [
        "gen:grid27:600".into(),
        "gen:grid5:30000".into(),
        "gen:rmat:32:0".into(),
        format!("gen:fem:{huge}"),
        format!("gen:grid5:{huge}"),
        format!("gen:uniform:9:{huge}"),
        format!("gen:docs:1:{huge}:1"),
        format!("gen:rmat:{huge}:1"),
        format!("gen:rmat:4:{huge}"),
    ] {
        assert!(matches!(generate::<f32>(&name), Err(Error::Limit { .. })), "{name}");
    }
}

#[test]
fn a_refusal_gives_a_true_size_and_its_limit() {
    for (name, message) in [
        ("gen:grid5:5000000000", "side of the grid is 5000000000, over the limit of 29308"),
        ("gen:grid27:543", "is 543, over the limit of 542"),
        ("gen:fem:262", "is 262, over the limit of 261"),
        ("gen:uniform:9:9000000000000000000", "draws a row is 9000000000000000000, over"),
        ("gen:rmat:4:9000000000000000000", "draws a row is 9000000000000000000, over"),
        ("gen:uniform:70000:70000", "draws is 4900000000, over"),
        ("gen:grid5:18446744073709551616", "over the limit of 18446744073709551615"),
        ("gen:uniform:4000000000:0", "nearly all empty, is 4000000000"),
        ("gen:rmat:31:0", "nearly all empty, is 2147483648"),
    ] {
        let error = generate::<f32>(name).unwrap_err().to_string();
        assert!(error.contains(message), "{name}: {error}");
    }
}

#[test]
fn a_row_of_more_draws_than_columns_has_those_that_were_drawn() {
    assert_eq!(workload("gen:uniform:1:4000000000").columns(), [0]);
    let a = workload("gen:uniform:40:41");
    for row in 0..40 {
        let mut random = Random::new(0).fork(0).fork(row as u64);
        let drawn: BTreeSet<_> = (0..41).map(|_| random.below(40) as u32).collect();
        assert!(a.entries(row).0.iter().eq(&drawn));
    }
}
