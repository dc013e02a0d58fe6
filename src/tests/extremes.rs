//! NaN, infinity, the greatest floats and the tiniest mean the same on every route to a sum.

use super::cases::ones;
use super::check::{METHODS, Testable, map};
use super::dense::{cells, upload};
use super::gram::join;
use crate::num_complex::Complex32;
use crate::reference::{self, Sieve};
use crate::{Context, Csr, Dense, GramKernel, GramMethod, Mask, Method, Monoid, Semiring};

/// All NaNs are alike, and the two zeros are not.
fn shown<T: Testable>(values: &[T]) -> String {
    format!("{values:?}")
}

/// Each row of `a` times a column of `factor`, by every operation that can compute that.
#[track_caller]
fn assert_row_sums<T: Testable>(
    gpu: &Context,
    (a, factor): (&Csr<T>, T),
    semiring: &str,
    expected: &[T],
) {
    let semiring: Semiring = semiring.parse().unwrap();
    let (rows, cols) = (a.rows() as u32, a.cols() as u32);
    let [column, row] = [ones(cols, 1), ones(1, cols)].map(|ones| map(&ones, |_| factor));
    let dense = Dense::new(a.cols(), 1, column.values().to_vec()).unwrap();
    let pairs: Vec<_> = (0..rows).map(|row| (row, 0)).collect();
    let check = |how: &str, found: &[T]| {
        assert_eq!(shown(found), shown(expected), "{how}, {semiring}, {}", T::KIND);
    };
    let present = |dots: Vec<Option<T>>| Vec::from_iter(dots.into_iter().flatten());

    check("host", reference::matmul(a, &column, &semiring).unwrap().values());
    check("host SpMV", reference::matmul_dense(a, &dense, &semiring).unwrap().values());
    check("host Gram", reference::gram(a, &row, GramKernel::Linear, &semiring).unwrap().values());
    check("host dots", &present(reference::row_dots(a, &row, &pairs, &semiring).unwrap()));

    let [a, column, row] = [a, &column, &row].map(|host| gpu.upload(host).unwrap());
    let (mask, dense) = (gpu.upload(&ones(rows, 1)).unwrap(), gpu.upload_dense(&dense).unwrap());
    let product = || a.matmul(&column).semiring(semiring.clone());
    let masked = product().mask(&mask).method(Method::BucketedDot);
    for (index, request) in
        METHODS.map(|method| product().method(method)).into_iter().chain([masked]).enumerate()
    {
        check(
            &format!("product {index}"),
            request.wait().unwrap().download().wait().unwrap().values(),
        );
    }
    let y = a.matmul_dense(&dense).semiring(semiring.clone()).wait().unwrap();
    check("SpMV", y.download().wait().unwrap().values());
    for method in [GramMethod::Auto, GramMethod::TeamSearch] {
        check("Gram", join(a.gram(&row).semiring(semiring.clone()).method(method)).0.values());
    }
    check("dots", &present(a.row_dots(&row, &pairs).semiring(semiring.clone()).wait().unwrap()));
}

fn assert_min_and_max<T: Testable>(gpu: &Context, near_greatest: T, semirings: &[(&str, f64)]) {
    let (nan, inf, great) = (f64::NAN, f64::INFINITY, near_greatest.real());
    // The bits of the first are those of an empty sum.
    let odd_nan = f64::from_bits(u64::MAX >> 1);
    let cases: [(&[f64], f64); 10] = [
        (&[nan, 1.0, 2.0], 1.0),
        (&[1.0, nan, 2.0], 1.0),
        (&[2.0, 1.0, -nan], 1.0),
        (&[odd_nan], nan),
        (&[nan, -nan, nan], nan),
        (&[nan, inf], inf),
        (&[inf, nan], inf),
        (&[great], great),
        (&[inf, great, inf], great),
        (&[nan, -inf, -great], -inf),
    ];
    for &(semiring, sign) in semirings {
        let rows = cases.iter().zip(0..).flat_map(|((values, _), row)| {
            values.iter().zip(0..).map(move |(value, column)| (row, column, T::of(sign * value)))
        });
        let a = Csr::from_triplets(cases.len(), 3, rows).unwrap();
        let expected = cases.map(|(_, sum)| T::of(sign * sum));
        assert_row_sums(gpu, (&a, T::ZERO), semiring, &expected);

        let monoid = if sign > 0.0 { Monoid::Min } else { Monoid::Max };
        let resident = gpu.upload(&a).unwrap();
        let sums = resident.reduce_rows(monoid).wait().unwrap().download().wait().unwrap();
        assert_eq!(shown(sums.values()), shown(&expected));
        for (row, &sum) in expected.iter().enumerate() {
            let alone = a.slice_rows(row..row + 1).unwrap();
            let found = gpu.upload(&alone).unwrap().reduce(monoid).wait().unwrap().unwrap();
            let on_host = reference::reduce(&alone, monoid).unwrap().unwrap();
            assert_eq!(shown(&[found, on_host]), shown(&[sum; 2]));
        }
    }
}

pub fn nan_loses_every_min_and_max_and_no_float_is_a_marker(gpu: &Context) {
    let semirings = [("min-plus", 1.0), ("max(b, a); -inf; a - b", -1.0)];
    assert_min_and_max(gpu, 3.402_823_3e38f32, &semirings);
    if gpu.device_info().has_f64() {
        assert_min_and_max(gpu, f64::MAX.next_down(), &[("max-plus", -1.0)]);
    }
    let a = Csr::<f32>::from_picture("NaN 1 2; 1 NaN 2");
    assert_row_sums(gpu, (&a, 1.0), "min-plus", &[2.0, 2.0]);
}

pub fn an_infinite_identity_changes_no_sum(gpu: &Context) {
    let a = Csr::<f32>::from_picture("inf 4 .; 4 inf 4; inf inf .; 3.4028233e38 . .");
    let expected = [4.0, 2.0, f32::INFINITY, 3.402_823_3e38];
    assert_row_sums(gpu, (&a, 0.0), "a * b / (a + b); inf; a", &expected);
}

/// A device that multiplies by the reciprocal finds that too small to hold.
pub fn the_greatest_floats_divide(gpu: &Context) {
    let unit = 2f32.powi(125);
    let assert_near = |found: f32, wanted: f32| {
        approx::assert_relative_eq!(found, wanted, max_relative = 1e-6);
    };
    let x = upload(gpu, (2, 1), |row, _| [3.0, -4.0][row] * unit);
    assert_near(cells(&x.norms().wait().unwrap())[0], 5.0 * unit);
    let quotients = gpu.evaluate("x / y").with("x", &x).constant("y", 6.0 * unit);
    assert_near(cells(&quotients.wait().unwrap())[0], 0.5);

    let z = upload(gpu, (1, 1), |_, _| Complex32::new(3.0, -4.0) * unit);
    let of = |text| {
        let formula = gpu.evaluate(text).with("z", &z);
        cells(&formula.constant("w", Complex32::new(unit, 0.0)).wait().unwrap())[0]
    };
    assert_near(cells(&z.norms().wait().unwrap())[0].re, 5.0 * unit);
    assert_near(of("abs(z)").re, 5.0 * unit);
    assert_near(of("w / z").re, 0.12);
    assert_near(of("w / z").im, 0.16);
}

pub fn tiny_values_are_true_and_in_order(gpu: &Context) {
    let a = Csr::<f32>::from_picture("1e-40 0; 0 -0; -1e-45 1e-45");
    assert_row_sums(gpu, (&a, 1.0), "or-and", &[1.0, 0.0, 1.0]);
    assert_row_sums(gpu, (&a, 1e-30), "and-times", &[0.0, 0.0, 1.0]);
    assert_row_sums(gpu, (&a, -1e-40), "and-plus", &[0.0, 1.0, 1.0]);
    assert_row_sums(gpu, (&a, 1.0), "min-first", &[0.0, -0.0, -1e-45]);
    let (tiny, large) = (f32::from_bits(1 << 9), 2f32.powi(100));
    let scaled = Csr::from_triplets(2, 1, [(0, 0, large), (1, 0, f32::NEG_INFINITY)]).unwrap();
    assert_row_sums(gpu, (&scaled, tiny), "min-times", &[2f32.powi(-40), f32::NEG_INFINITY]);
    let single = gpu.upload(&map(&ones(1, 1), |_| tiny)).unwrap();
    let roots = single.map("sqrt(a) + a / b", 2f32.powi(-70));
    let root = roots.wait().unwrap().download().wait().unwrap().values()[0];
    approx::assert_relative_eq!(root, 2f32.powi(-69), epsilon = 0.0, max_relative = 1e-6);

    let resident = gpu.upload(&a).unwrap();
    let positive = resident.select_values("-a < b", 0.0).wait().unwrap();
    assert_eq!(positive.download().wait().unwrap(), Csr::from_picture("1e-40 .; . .; . 1e-45"));

    let first: Semiring = "max-first".parse().unwrap();
    let host_b = Csr::from_picture("1 .; . 1");
    let b = gpu.upload(&host_b).unwrap();
    let product = || resident.matmul(&b).semiring(first.clone());
    for (request, sieve, kept) in [
        (product().top_k(1), Sieve::default().top_k(1), "1e-40 .; 0 .; . 1e-45"),
        (product().threshold(1e-42), Sieve::default().threshold(1e-42), "1e-40 .; . .; . ."),
        (
            product().mask(Mask::from(&resident).by_value()),
            Sieve::default().mask(&a).by_value(),
            "1e-40 .; . .; -1e-45 1e-45",
        ),
    ] {
        let kept = Csr::from_picture(kept);
        assert_eq!(request.wait().unwrap().download().wait().unwrap(), kept);
        assert_eq!(reference::matmul_sieved(&a, &host_b, &first, &sieve).unwrap(), kept);
    }
}

/// A running sum of `f32` would never get past its first term.
#[test]
fn long_sums_on_the_host_keep_their_small_terms() {
    let terms = (0..1001).map(|column| (0, column, if column == 0 { 16_777_216f32 } else { 1.0 }));
    let (x, column) = (Csr::from_triplets(1, 1001, terms).unwrap(), ones(1001, 1));
    let dense = Dense::new(1001, 40, vec![1.0; 40_040]).unwrap();
    let repeats = Csr::from_triplets(1, 1, x.values().iter().map(|&value| (0, 0, value))).unwrap();
    approx::assert_ulps_eq!(repeats.values()[0], 16_778_216.0, max_ulps = 0);
    for semiring in ["plus-times", "a + b; 0; a / b"].map(|text| text.parse().unwrap()) {
        let sums = [
            reference::dot(&x, &column, &semiring).unwrap().unwrap(),
            reference::matmul(&x, &column, &semiring).unwrap().values()[0],
            reference::matmul_dense(&x, &dense, &semiring).unwrap().values()[39],
            reference::gram(&x, &ones(1, 1001), GramKernel::Linear, &semiring).unwrap().values()[0],
            reference::reduce(&x, Monoid::Plus).unwrap().unwrap(),
            reference::reduce_rows(&x, Monoid::Plus).unwrap().values()[0],
        ];
        approx::assert_ulps_eq!(sums[..], [16_778_216.0; 6], max_ulps = 0);
    }
}

#[test]
fn the_dot_of_twenty_million_ones_is_exact_on_the_host() {
    let x = ones(1, 20_000_000);
    approx::assert_ulps_eq!(
        reference::dot(&x, &x, &Semiring::PLUS_TIMES).unwrap().unwrap(),
        2e7,
        max_ulps = 0
    );
}
