//! Kernel functions on rows that are far from the origin, of extreme scale, or long, against their
//! definitions. The host and every method of the device take each case.

use std::collections::BTreeMap;

use approx::{abs_diff_eq, assert_abs_diff_eq, assert_relative_eq};

use super::catalogue::{matrix, noise, random};
use super::check::{Testable, map};
use super::contexts::STOCK;
use super::gram::join;
use crate::{Context, Csr, Dense, GramKernel, GramMethod, ScalarKind, Semiring, io, reference};

/// X·Xᵀ from the host, from each method, and from `auto` with two copies of X and in panels.
fn results<T: Testable>(gpu: &Context, x: &Csr<T>, kernel: GramKernel) -> Vec<(String, Dense<T>)> {
    let host = reference::gram(x, x, kernel, &Semiring::PLUS_TIMES).unwrap();
    let [one, copy] = [x, x].map(|x| gpu.upload(x).unwrap());
    let mut results =
        vec![("host".into(), host), ("copies".into(), join(one.gram(&copy).kernel(kernel)).0)];
    results.extend(
        GramMethod::ALL.iter().map(|&method| {
            (method.to_string(), join(one.gram(&one).kernel(kernel).method(method)).0)
        }),
    );
    if x.rows() > 50 {
        let cap = (x.rows().pow(2) * size_of::<T>() * 3 / 4) as u64;
        results.push(("panels".into(), join(one.gram(&one).kernel(kernel).memory(cap)).0));
    }
    results
}

/// The values of two rows in each column that either has.
fn columns<T: Testable>(x: &Csr<T>, rows: [usize; 2]) -> Vec<[f64; 2]> {
    let mut pairs = BTreeMap::<u32, [f64; 2]>::new();
    for (side, (columns, values)) in rows.map(|row| x.entries(row)).into_iter().enumerate() {
        for (&column, value) in columns.iter().zip(values) {
            pairs.entry(column).or_default()[side] = value.real();
        }
    }
    pairs.into_values().collect()
}

fn pairwise_sum(terms: &[f64]) -> f64 {
    match terms.split_at(terms.len() / 2) {
        ([], rest) => rest.iter().sum(),
        (first, second) => pairwise_sum(first) + pairwise_sum(second),
    }
}

#[track_caller]
fn assert_rbf<T: Testable>(gpu: &Context, x: &Csr<T>, gamma: f64) {
    let tolerance = if T::EPSILON > f64::EPSILON { 1e-5 } else { 1e-12 };
    let cells = (0..x.rows()).flat_map(|row| (0..x.rows()).map(move |column| [row, column]));
    let exponent = |rows| {
        let terms = columns(x, rows).into_iter().map(|[x, y]| ((x - y) * gamma.sqrt()).powi(2));
        pairwise_sum(&Vec::from_iter(terms))
    };
    let exponents: Vec<_> = cells.map(exponent).collect();
    for (how, k) in results(gpu, x, GramKernel::Rbf { gamma }) {
        for (cell, (found, &exponent)) in k.values().iter().zip(&exponents).enumerate() {
            let (found, exact) = (found.real(), (-exponent).exp());
            let epsilon = if exponent == 0.0 { 0.0 } else { tolerance };
            assert!(
                abs_diff_eq!(found, exact, epsilon = epsilon),
                "{how}, {}, gamma {gamma:e}: cell {cell} is {found}, not {exact}",
                T::KIND
            );
        }
    }
}

fn libsvm<T: Testable>(text: &str) -> Csr<T> {
    io::read_from(text.replace(" / ", "\n").as_bytes()).unwrap()
}

/// Rows that differ by about `spread`, at `offset` in every column. Each fourth lacks a column that is
/// near the origin, and the last two are equal.
fn cluster<T: Testable>((rows, cols): (u32, u32), offset: f64, spread: f64) -> Csr<T> {
    let cells = (0..rows).flat_map(|row| (0..cols).map(move |column| (row, column)));
    let triplets = cells.filter_map(|(row, column)| {
        let like = row.min(rows - 2);
        let step = noise(u64::from(like * cols + column)) % 2001;
        let centre = if column == 1 { 0.0 } else { offset };
        let value = centre + spread * (step as f64 / 1000.0 - 1.0);
        (column != 1 || like % 4 != 0).then(|| (row, column, T::of(value)))
    });
    Csr::from_triplets(rows as usize, cols as usize, triplets).unwrap()
}

fn assert_rbf_anywhere<T: Testable>(gpu: &Context, scales: [f64; 2]) {
    assert_rbf::<T>(gpu, &libsvm("1 1:86 2:1643122674 3:5 4:3376 5:16"), 0.2);
    assert_rbf::<T>(gpu, &libsvm("1 1:47 2:85356 3:12 4:8628 5:35"), 0.2);
    assert_rbf::<T>(gpu, &libsvm("1 1:25000 2:1 / 1 1:25001 2:1 / 1 1:25003 2:2"), 0.5);
    for offset in [0.0, 3.0, -40.0, 1e3, 1e6, 1e12, 1e30] {
        assert_rbf::<T>(gpu, &cluster((9, 5), offset, 1.0), 0.3);
    }
    assert_rbf::<T>(gpu, &cluster((70, 4), 300.0, 1.0), 0.3);
    // Sparse rows go by bands, and long ones take many lanes each.
    let sparse = map(&random(1, 60, 400, |row| row % 4), |value| T::of(value + 50.0));
    assert_rbf(gpu, &sparse, 1e-4);
    assert_rbf::<T>(gpu, &cluster((4, 3000), 0.1, 1e-3), 30.0);
    // Gamma is beyond the scalar's range, or near its end, and the squares overflow or underflow.
    for scale in scales {
        assert_rbf::<T>(gpu, &cluster((5, 3), 20.0 * scale, scale), 0.3 / scale / scale);
    }
    let greatest = if T::KIND == ScalarKind::F32 { f32::MAX.into() } else { f64::MAX };
    assert_rbf::<T>(gpu, &libsvm(&format!("1 1:{greatest:e} / 1 1:-{greatest:e} / 1 2:1")), 1.0);
}

pub fn the_rbf_is_accurate_far_from_the_origin(gpu: &Context) {
    assert_rbf_anywhere::<f32>(gpu, [1e30, 1e-19]);
    if gpu.device_info().has_f64() {
        assert_rbf_anywhere::<f64>(gpu, [1e153, 1e-153]);
    }
}

fn assert_cosines<T: Testable>(gpu: &Context, scales: &[f64]) {
    let rows = scales.iter().flat_map(|scale| {
        [[3.0, 4.0], [4.0, 3.0], [-3.0, -4.0]].map(|row| row.map(|value| T::of(value * scale)))
    });
    let triplets = rows.zip(0..).flat_map(|([x, y], row)| [(row, 0, x), (row, 1, y)]);
    let x = Csr::from_triplets(3 * scales.len() + 1, 2, triplets).unwrap();
    let expected = [[1.0, 0.96, -1.0], [0.96, 1.0, -0.96], [-1.0, -0.96, 1.0]];
    for (how, k) in results(gpu, &x, GramKernel::Cosine) {
        for (cell, found) in k.values().iter().map(|value| value.real()).enumerate() {
            let (row, column) = (cell / k.cols(), cell % k.cols());
            let is_empty = row.max(column) + 1 == x.rows();
            let expected = if is_empty { 0.0 } else { expected[row % 3][column % 3] };
            assert!(
                abs_diff_eq!(found, expected, epsilon = 4.0 * T::EPSILON) && found.abs() <= 1.0,
                "{how}, {}: ({row}, {column}) is {found}, not {expected}",
                T::KIND
            );
        }
    }
    let ordinary = map(&random(1, 60, 30, |row| row % 20), T::of);
    for (how, k) in results(gpu, &ordinary, GramKernel::Cosine) {
        assert!(k.values().iter().all(|value| value.real().abs() <= 1.0), "{how}");
    }
}

pub fn the_cosine_keeps_its_range_at_any_scale(gpu: &Context) {
    assert_cosines::<f32>(gpu, &[1e19, 1e-24, 1.0, 8e37, 3e9, 1e-10, f32::from_bits(5).into()]);
    if gpu.device_info().has_f64() {
        assert_cosines::<f64>(gpu, &[1e160, 1e-170, 1.0, 4e307, 1e119, f64::from_bits(5)]);
    }
}

pub fn a_row_that_is_not_finite_spoils_only_its_own_cells(gpu: &Context) {
    let x = Csr::<f32>::from_picture("inf 1 .; . . NaN; 3 4 .; . 5 .");
    for (kernel, clean) in [(GramKernel::Cosine, 0.8), (GramKernel::Rbf { gamma: 0.1 }, 0.367_879)]
    {
        for (how, k) in results(gpu, &x, kernel) {
            let spoilt = k.values().iter().enumerate().filter(|(_, value)| value.is_nan());
            let spoilt: Vec<_> = spoilt.map(|(cell, _)| cell).collect();
            assert_eq!(spoilt, [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 12, 13], "{how}");
            assert_abs_diff_eq!(k.values()[11], clean, epsilon = 1e-5);
        }
    }
}

/// A running sum of `f32` would never get past its first term.
pub fn gram_cells_of_long_rows_keep_their_small_terms(gpu: &Context) {
    let length = gpu.tuned().long_gram_row * 3 / 2;
    let values = (0..length).map(|column| (0, column, if column == 0 { 8192f32 } else { 1.0 }));
    let x = Csr::from_triplets(1, length as usize, values).unwrap();
    let square = 8192f32.powi(2) + length as f32;
    let polynomial = GramKernel::Polynomial { gamma: 0.5, coef0: 0.0, degree: 1 };
    for (kernel, expected) in
        [(GramKernel::Linear, square), (polynomial, square / 2.0), (GramKernel::Cosine, 1.0)]
    {
        for (_, k) in results(gpu, &x, kernel) {
            assert_relative_eq!(k.values()[0], expected, max_relative = 2e-6);
        }
    }
}

#[test]
fn well_scaled_rows_need_no_repair() {
    let dense = matrix(40, 1000, |_| 0..1000);
    let counts = map(&random(1, 90, 9000, |row| 20 + 5 * row), f64::abs);
    for (x, gamma) in [(dense, 1e-3), (counts, 2e-3)] {
        let x = STOCK.upload(&map(&x, f32::of)).unwrap();
        for kernel in [GramKernel::Rbf { gamma }, GramKernel::Cosine] {
            let (_, report) = x.gram(&x).kernel(kernel).reported().wait().unwrap();
            let names: Vec<_> = report.kernels().iter().map(|kernel| kernel.name()).collect();
            assert!(names.iter().all(|name| !name.starts_with("gram_repair")), "{names:?}");
        }
    }
}
