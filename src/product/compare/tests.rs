use super::judge::Judge;
use crate::host::HostMatrix;
use crate::{Context, Csr, Error, Product, Scalar};

const EPSILON: f32 = f32::EPSILON;

/// A matrix from its rows, in which `None` is absent.
fn matrix<T: Scalar, const N: usize>(rows: &[[Option<T>; N]]) -> Csr<T> {
    let cells = rows.iter().flatten().zip(0..);
    let entries =
        cells.filter_map(|(value, place)| Some((place / N as u32, place % N as u32, (*value)?)));
    Csr::from_triplets(rows.len(), N, entries).unwrap()
}

fn column<T: Scalar>(values: &[T]) -> Csr<T> {
    matrix(&values.iter().map(|&value| [Some(value)]).collect::<Vec<_>>())
}

type Options = fn(Product) -> Product;

const PLAIN: Options = |product| product;

fn under(semiring: &str) -> impl Fn(Product) -> Product {
    move |product| product.semiring(semiring.parse().unwrap())
}

/// Compares two results of `a` times `b`.
fn difference<T: Scalar>(
    options: impl Fn(Product) -> Product,
    [a, b]: [&Csr<T>; 2],
    x: Csr<T>,
    y: Csr<T>,
) -> Option<String> {
    let problem = options(Product::new(a, b)).problem(true).unwrap();
    let [x, y] = [&x, &y].map(HostMatrix::from);
    Judge::new(&problem).unwrap().first_difference([(&x, 0), (&y, 0)], 0, x.rows).unwrap()
}

#[test]
fn floats_agree_up_to_the_bound_and_no_further() {
    let (a, one) = (column(&[8.0, -1.0]), column(&[1.0]));
    for options in [PLAIN, |product| product.mask(&column(&[true; 2]))] {
        let off_by = |steps: f32| {
            difference(options, [&a, &one], a.clone(), column(&[8.0, -1.0 - steps * EPSILON]))
        };
        assert_eq!(off_by(3.0), None);
        let found = off_by(4.0).unwrap();
        assert!(found.starts_with("entry (2, 1) is -1.0 and -1.0000005"), "{found}");
    }
}

#[test]
fn the_bound_follows_the_semiring() {
    let agree = |semiring, b: f32, steps: f32| {
        let (one, other) = (column(&[1.0]), column(&[1.0 + steps * EPSILON]));
        difference(under(semiring), [&one, &column(&[b])], one.clone(), other).is_none()
    };
    assert!(agree("plus-plus", 0.0, 3.0), "Σ|a||b| is 0 here");
    assert!(
        agree("plus-first", 1e9, 3.0) && !agree("plus-first", 1e9, 4.0),
        "Σ|a||b| is vast here"
    );
    assert!(!agree("min-times", 1.0, 1.0), "min does not round");
    assert!(agree("a + b; 0; a / b", 1.0, 1e6), "nothing bounds an expression");
}

#[test]
fn integers_must_be_equal() {
    let found = |last| {
        difference(PLAIN, [&column(&[1, 2]), &column(&[3])], column(&[3, 6]), column(&[3, last]))
    };
    assert_eq!((found(6), found(7)), (None, Some("entry (2, 1) is 6 and 7".into())));
}

#[test]
fn only_entries_fed_by_non_finite_values_are_free() {
    let (a, one) = (column(&[f64::INFINITY, f64::NAN, 1.0]), column(&[1.0]));
    for options in [PLAIN, |product| under("max-min")(product)] {
        let found = |y: [f64; 3]| difference(options, [&a, &one], a.clone(), column(&y));
        assert_eq!(found([f64::NAN, f64::NAN, 1.0]), None);
        assert!(found([0.0, 0.0, f64::NAN]).unwrap().contains("(3, 1)"));
    }
}

#[test]
fn a_missing_entry_is_a_difference() {
    let (a, one) = (column(&[1.0, 0.0]), column(&[1.0]));
    for options in [PLAIN, |product| under("a + b; 0; a * b")(product)] {
        let found = |y| difference(options, [&a, &one], a.clone(), y).unwrap();
        assert!(found(matrix(&[[Some(1.0)], [None]])).contains("at (2, 1)"));
    }
}

#[test]
fn pruning_may_differ_only_within_the_bound_of_the_cut() {
    let (one, near) = (column(&[1.0]), 1.0 + EPSILON);
    let b = matrix(&[[Some(1.0), Some(near), Some(2.0)]]);
    let agree = |options: Options, kept: [[bool; 3]; 2]| {
        let [x, y] =
            kept.map(|kept| matrix(&[[0, 1, 2].map(|i| kept[i].then_some(b.values()[i]))]));
        difference(options, [&one, &b], x, y).is_none()
    };
    assert!(agree(|product| product.top_k(2), [[true, false, true], [false, true, true]]));
    assert!(!agree(|product| product.top_k(2), [[true, true, false], [false, true, true]]));
    assert!(!agree(|product| product.top_k(2), [[false, false, true], [false, true, true]]));
    assert!(agree(|product| product.threshold(1f32), [[true; 3], [false, true, true]]));
    assert!(!agree(|product| product.threshold(1f32), [[true; 3], [true, true, false]]));
    let least: Options = |product| under("min-times")(product.threshold(2f32));
    assert!(agree(least, [[true; 3], [true, true, false]]));
    assert!(!agree(least, [[true; 3], [false, true, true]]));
}

#[test]
fn results_are_followed_across_panels_that_are_cut_at_other_rows() {
    let (host, a) = (Context::host(), column(&Vec::from_iter(0..50)));
    let other = column(&Vec::from_iter((0..50).map(|row| if row == 41 { 0 } else { row })));
    let problem = Product::new(&a, &column(&[1])).problem(true).unwrap();
    let found = |other: &Csr<i32>| {
        let prepared = [(&a, 100), (other, 170)].map(|(a, bytes)| {
            Product::new(a, &column(&[1])).memory(bytes).prepare(&host).wait().unwrap()
        });
        let sides =
            prepared.each_ref().map(|one| super::Side::new(one.panels(false).wait().unwrap()));
        pollster::block_on(super::first_difference(&Judge::new(&problem).unwrap(), sides)).unwrap()
    };
    assert_eq!(found(&a), None);
    assert_eq!(found(&other).unwrap(), "entry (42, 1) is 41 and 0");
    assert_eq!(found(&a.slice_rows(0..30).unwrap()).unwrap(), "one result ends after 30 rows");
}

#[test]
fn your_own_semiring_on_floats_has_no_bound_to_prune_by() {
    let (host, a) = (Context::host(), column(&[1f32]));
    let product = under("a + b; 0; a / b")(Product::new(&a, &a));
    assert!(!product.compare([&host; 2]).wait().unwrap().has_compared_values);
    let pruned = product.top_k(1).compare([&host; 2]).wait();
    assert!(matches!(pruned, Err(Error::InvalidArgument(_))));
}

#[test]
fn complex_values_agree_by_the_modulus_of_their_difference() {
    let z = |re, im| column(&[num_complex::Complex::<f32>::new(re, im)]);
    let (a, b) = (z(0.0, 1.0), z(1.0, 0.0));
    let differs = |re| difference(PLAIN, [&a, &b], z(0.0, 1.0), z(re, 1.0 + 2.0 * EPSILON));
    assert_eq!(differs(2.0 * EPSILON), None);
    assert!(differs(3.0 * EPSILON).is_some());
}
