//! Seeded workloads, by name.

mod patterns;
mod random;

use super::cast;
use crate::{Csr, Error, Result, Scalar, ScalarKind};
use patterns::{Draws, Pattern, Rmat, Stencil};
use random::Random;

const NAMES: &str =
    "gen:grid5:N, gen:grid27:N, gen:fem:N, gen:uniform:N:K, gen:rmat:S:K or gen:docs:N:T:K";

/// The workload with this name.
///
/// | name | matrix |
/// |---|---|
/// | `gen:grid5:N` | 5-point stencil on an N×N grid |
/// | `gen:grid27:N` | 27-point stencil on an N×N×N grid |
/// | `gen:fem:N` | `grid27:N` with a full 3×3 block for each entry |
/// | `gen:uniform:N:K` | N×N, K uniform random columns a row |
/// | `gen:rmat:S:K` | R-MAT graph: 2^S shuffled vertices, K·2^S draws at 0.57, 0.19, 0.19, 0.05 |
/// | `gen:docs:N:T:K` | N×T, K draws a row, term t with weight 1/(t + 100) |
///
/// Repeated draws make one entry. Floats are uniform in [0.5, 1.5), integers in 1 to 9, and every
/// `bool` is true. A trailing `@SEED`, as in `gen:rmat:16:16@7`, replaces the seed 0. A name gives
/// the same matrix on every machine, and the same pattern for every scalar.
///
/// ```
/// let a = wgsparse::io::generate::<f32>("gen:grid5:10")?;
/// assert_eq!((a.rows(), a.nnz()), (100, 460));
/// # Ok::<(), wgsparse::Error>(())
/// ```
pub fn generate<T: Scalar>(name: &str) -> Result<Csr<T>> {
    let unknown = || {
        Error::InvalidArgument(format!(
            "unknown workload {name:?}: write {NAMES}, with whole numbers and an optional @SEED"
        ))
    };
    let (workload, seed) = name.split_once('@').unwrap_or((name, "0"));
    let random = Random::new(seed.parse().map_err(|_| unknown())?);
    let (kind, sizes) =
        workload.strip_prefix("gen:").and_then(|rest| rest.split_once(':')).ok_or_else(unknown)?;
    let sizes: Vec<u64> =
        sizes.split(':').map(|size| size.parse().map_err(|_| unknown())).collect::<Result<_>>()?;

    let (draws, values) = (random.fork(0), random.fork(1));
    let pattern: &dyn Pattern = match (kind, sizes.as_slice()) {
        ("grid5", &[side]) => &Stencil::FivePoint { side },
        ("grid27", &[side]) => &Stencil::Cube { side, unknowns: 1 },
        ("fem", &[side]) => &Stencil::Cube { side, unknowns: 3 },
        ("uniform", &[rows, per_row]) => &Draws::uniform(rows, per_row, draws),
        ("docs", &[rows, terms, per_row]) => &Draws::terms(rows, terms, per_row, draws),
        ("rmat", &[scale, per_vertex]) => &Rmat::new(scale, per_vertex, draws)?,
        _ => return Err(unknown()),
    };
    build(pattern, values)
}

fn build<T: Scalar>(pattern: &dyn Pattern, random: Random) -> Result<Csr<T>> {
    let (rows, cols) = pattern.shape();
    Csr::<T>::check_shape(rows, cols)?;
    Csr::<T>::check_nnz(pattern.draws())?;
    let lengths = pattern.row_lengths()?.into_iter();
    Csr::from_rows(cols as usize, lengths, Vec::new, |scratch, row, columns, values| {
        columns.copy_from_slice(pattern.row(row as u64, scratch));
        let mut random = random.fork(row as u64);
        values.fill_with(|| value(&mut random));
    })
}

fn value<T: Scalar>(random: &mut Random) -> T {
    match T::KIND {
        ScalarKind::F32 => cast(0.5 + (random.bits() >> 41) as f32 / (1u32 << 23) as f32),
        ScalarKind::F64 => cast(0.5 + (random.bits() >> 12) as f64 / (1u64 << 52) as f64),
        ScalarKind::I32 => cast(1 + random.below(9) as i32),
        ScalarKind::U32 => cast(1 + random.below(9) as u32),
        ScalarKind::Bool => cast(true),
    }
}

#[cfg(test)]
mod tests {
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
        let weight =
            |terms: std::ops::Range<u32>| terms.map(|t| 1.0 / f64::from(t + 100)).sum::<f64>();
        for terms in [0..50, 50..100, 100..300, 700..1000] {
            let share =
                a.columns().iter().filter(|&term| terms.contains(term)).count() as f64 / 1e5;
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
        for name in ["grid5:3", "gen:grid5", "gen:grid5:3:3", "gen:fem:-1", "gen:fem:2@", "gen:x:1"]
        {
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
}
