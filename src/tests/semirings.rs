//! Every semiring on every scalar, through one kernel.

use super::catalogue;
use super::check::{METHODS, Testable, assert_product, map, multiply};
use super::contexts::LOWERED;
use crate::num_complex::{Complex32, Complex64};
use crate::{Context, Csr, Error, Method, Monoid, Operator, ScalarKind, Semiring, reference};

/// The named semirings, and custom ones with an infinite and a finite identity, as far as they have
/// a meaning on the scalar.
pub fn all(kind: ScalarKind) -> impl Iterator<Item = Semiring> {
    let named = Monoid::ALL
        .into_iter()
        .flat_map(|add| Operator::ALL.map(|multiply| Semiring::new(add, multiply)));
    let custom = ["max(a, b); -inf; -a", "a && b; 1; a - b"];
    let all = named.chain(custom.map(|text| text.parse().unwrap()));
    all.filter(move |semiring| !kind.is_complex() || semiring.check(kind).is_ok())
}

/// Every pair of values meets alone, and with a second product. Results are exact.
fn assert_semirings<T: Testable>(gpu: &Context, values: &[T]) {
    let count = values.len() as u32;
    let value = |index: u32| values[(index % count) as usize];
    let entries = |row| {
        [(row, row % count, value(row))]
            .into_iter()
            .chain((row >= count).then(|| (row, count, value(row + 1))))
    };
    let a =
        Csr::from_triplets(2 * values.len(), values.len() + 1, (0..2 * count).flat_map(entries))
            .unwrap();
    let b = (0..=count)
        .flat_map(|row| (0..count).map(move |column| (row, column, value(column + row / count))));
    let b = Csr::from_triplets(values.len() + 1, values.len(), b).unwrap();
    for semiring in all(T::KIND) {
        let expected = reference::matmul(&a, &b, &semiring).unwrap();
        assert_eq!(
            multiply(gpu, &a, &b, &semiring, Method::Auto).0,
            expected,
            "{semiring} on {}",
            T::KIND
        );
    }
}

pub fn every_semiring_matches_the_reference(gpu: &Context) {
    assert_semirings(gpu, &[0.0f32, 1.0, -2.5, 7.0]);
    assert_semirings(gpu, &[0, 1, -3, i32::MIN, i32::MAX]);
    assert_semirings(gpu, &[0, 1, 4_000_000_000, u32::MAX]);
    assert_semirings(gpu, &[false, true]);
    let complex = "0 1 -2.5i 2.5i 7-3i";
    assert_semirings(gpu, Csr::<Complex32>::from_picture(complex).values());
    if gpu.device_info().has_f64() {
        assert_semirings(gpu, &[0.0f64, 1.0, -2.5, 7.0]);
        assert_semirings(gpu, Csr::<Complex64>::from_picture(complex).values());
    }
    if gpu.device_info().has_scalar(ScalarKind::I64) {
        assert_semirings(gpu, &[0, 1, -3, 1 << 32, i64::MIN, i64::MAX - 1, i64::MAX]);
    }
}

#[test]
fn every_semiring_matches_the_reference_in_wgsl() {
    every_semiring_matches_the_reference(&LOWERED);
}

/// Resistors in series and in parallel, whose add would overflow on a stand-in for infinity.
pub fn custom_semirings_match_the_reference(gpu: &Context) {
    let resistance = Semiring::custom("a * b / (a + b)", "inf", "a + b").unwrap();
    let (a, b) = (Csr::<f32>::from_picture("1 2 7; . 2 ."), Csr::from_picture("5 4; 1 .; . ."));
    assert_product(gpu, ("resistors", &a, &b), &resistance, Method::Auto);
}

#[test]
fn a_custom_semiring_sums_the_pieces_of_a_long_row_without_multiplying_them() {
    let semiring = Semiring::custom("a + b - 7", "7", "a / 1000 - b").unwrap();
    let [a, b] = [catalogue::random(1, 2, 1300, |_| 3000), catalogue::random(2, 1300, 50, |_| 10)]
        .map(|matrix| map(&matrix, i32::of));
    for method in METHODS {
        let report = assert_product(&LOWERED, ("long rows", &a, &b), &semiring, method);
        assert!(report.kernels().iter().any(|kernel| kernel.name().starts_with("factor_split")));
    }
}

#[test]
fn a_semiring_that_the_scalar_cannot_hold_fails_even_with_nothing_to_multiply() {
    let halving = Semiring::custom("a + b", "0", "a * b * 0.5").unwrap();
    let a = LOWERED.upload(&Csr::<i32>::from_picture(".")).unwrap();
    let product = a.matmul(&a).semiring(halving).wait();
    assert!(matches!(product, Err(Error::Expression { position: 8, .. })));
}
