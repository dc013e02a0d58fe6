//! Gram matrices by every method, against the reference.

use super::cases::{diagonal, ones};
use super::catalogue::{matrix, random};
use super::check::{Testable, map, quarters};
use super::contexts::{LOWERED, LOWERED_BINDING, LOWERED_PORTABLE};
use super::formats::FORMATS;
use crate::{
    Context, Csr, Dense, Error, Gram, GramKernel, GramMethod, Scalar, Semiring, reference,
};

/// Every panel, joined on the host, and how many there were.
pub fn join<T: Scalar>(gram: Gram<'_, T>) -> (Dense<T>, usize) {
    let mut panels = gram.panels().wait().unwrap();
    let (mut values, mut count) = (Vec::new(), 0);
    while let Some(panel) = panels.next_panel().wait().unwrap() {
        values.extend(panel.download().wait().unwrap().into_values());
        count += 1;
    }
    (Dense::new(panels.rows(), panels.cols(), values).unwrap(), count)
}

/// Each cell must be within `tolerance` of the reference's, relative to that, or be the same NaN or
/// infinity.
#[track_caller]
fn assert_gram<T: Testable>(
    gpu: &Context,
    (x, y): (&Csr<T>, &Csr<T>),
    (kernel, semiring): (GramKernel, &Semiring),
    methods: &[GramMethod],
    tolerance: f64,
) {
    let expected = reference::gram(x, y, kernel, semiring).unwrap();
    let (left, right) = (gpu.upload(x).unwrap(), gpu.upload(y).unwrap());
    for &method in methods {
        let (k, _) =
            join(left.gram(&right).kernel(kernel).semiring(semiring.clone()).method(method));
        assert_eq!((k.rows(), k.cols()), (x.rows(), y.rows()));
        for (cell, (found, expected)) in k.values().iter().zip(expected.values()).enumerate() {
            let (found, expected) = (found.real(), expected.real());
            let is_close = match expected.is_finite() {
                true => (found - expected).abs() <= tolerance * expected.abs(),
                false => found == expected || (found.is_nan() && expected.is_nan()),
            };
            assert!(
                is_close,
                "{method}, {kernel:?}, {semiring}, {left:?}, {right:?}: cell {cell} is {found}, not {expected}"
            );
        }
    }
}

const LINEAR: (GramKernel, &Semiring) = (GramKernel::Linear, &Semiring::PLUS_TIMES);

/// Operands with empty rows, rows around the cache's size, and means that give every team width.
pub fn operands(gpu: &Context) -> Vec<(Csr<f64>, Csr<f64>)> {
    let cache = gpu.tuned().classic_gram.cache_bytes / 8;
    let lengths = [0, cache - 1, cache, 0, 0, cache + 1, 1, 3 * cache, 2, 5, 0];
    let around = matrix(11, 4 * cache, |row| (0..lengths[row as usize]).map(move |at| at + row));
    let mut operands = vec![
        (random(1, 9, 4 * cache, |row| row * cache), around),
        (random(2, 300, 20, |row| row % 5), random(3, 19, 20, |row| row % 7)),
        (random(4, 3, 5000, |row| 900 * row), random(5, 70, 5000, |row| row)),
        (matrix(1, 1, |_| [0]), matrix(1, 1, |_| [0])),
        (matrix(2, 0, |_| []), matrix(3, 0, |_| [])),
        (matrix(0, 4, |_| []), matrix(3, 4, |_| 0..4)),
        (matrix(3, 4, |_| 0..4), matrix(0, 4, |_| [])),
    ];
    let lane_entries = gpu.tuned().classic_gram.lane_entries;
    operands.extend([4, 8, 16, 32].map(|width| {
        let cols = 200 * lane_entries;
        (
            matrix(5, cols, |row| row..row + width * lane_entries),
            random(6, 6, cols, |row| cols / 10 * row),
        )
    }));
    operands
}

pub fn every_gram_method_matches_the_reference(gpu: &Context) {
    for (x, y) in operands(gpu) {
        assert_gram::<f32>(gpu, (&quarters(&x), &quarters(&y)), LINEAR, GramMethod::ALL, 0.0);
    }
    // An absent entry is no zero, which would make NaN of these.
    let x = Csr::<f32>::from_picture("inf 1 .; . 2 NaN; . 3 .");
    let y = Csr::from_picture(". 5 .; 0 . 1; -1 . .; . . .");
    assert_gram(gpu, (&x, &y), LINEAR, GramMethod::ALL, 0.0);
    assert_gram(gpu, (&y, &x), LINEAR, GramMethod::ALL, 0.0);
}

/// X·Xᵀ of one resident matrix, which is mirrored, whole and in panels, by each of `auto`'s routes.
pub fn assert_auto_routes(gpu: &Context, rows: u32) {
    for (cols, kernel) in
        [(12, "gram_densified"), (400, "gram_banded"), (u32::MAX, "directory_build")]
    {
        let x = quarters::<f32>(&random(1, rows, cols.min(400), |row| row % 7 * 3));
        let (offsets, mut columns, values) = x.clone().into_parts();
        columns.iter_mut().for_each(|column| *column *= cols / cols.min(400));
        let spread = Csr::new(x.rows(), cols as usize, offsets, columns, values).unwrap();
        let resident = gpu.upload(&spread).unwrap();
        let (whole, report) = resident.gram(&resident).reported().wait().unwrap();
        assert!(report.kernels().iter().any(|ran| ran.name().starts_with(kernel)), "{kernel}");
        let expected = reference::gram(&x, &x, GramKernel::Linear, &Semiring::PLUS_TIMES).unwrap();
        assert!(whole.download().wait().unwrap() == expected, "{kernel}");
        let (joined, panels) = join(resident.gram(&resident).memory(3 * u64::from(rows * rows)));
        assert!(panels > 1 && joined == expected, "{kernel}");
    }
}

pub fn auto_gram_matrices_are_mirrored_on_every_route(gpu: &Context) {
    assert_auto_routes(gpu, 250);
}

/// The identity is infinite, and the multiply tells its operands apart and does not vanish with either.
fn assert_other_semirings(gpu: &Context) {
    let semiring = Semiring::custom("min(a, b)", "inf", "a - 2 * b").unwrap();
    for (x, y) in &operands(gpu)[..3] {
        let (x, y) = (quarters::<f32>(x), quarters(y));
        assert_gram(gpu, (&x, &y), (GramKernel::Linear, &semiring), GramMethod::ALL, 0.0);
    }
    let (x, y) = &operands(gpu)[0];
    let (x, y) = (map(x, i32::of), map(y, i32::of));
    assert_gram(
        gpu,
        (&x, &y),
        (GramKernel::Linear, &Semiring::MIN_PLUS),
        &[GramMethod::default()],
        0.0,
    );
}

fn assert_kernels<T: Testable>(gpu: &Context, method: GramMethod, exponents: f64) {
    // Rows 3 and 40 are long enough for a workgroup to share their norms.
    let x = random(1, 70, 3000, |row| if row % 37 == 3 { 2500 } else { row % 9 * 30 });
    let (x, y) = (quarters::<T>(&x), quarters(&random(2, 9, 3000, |row| row * row * 40)));
    let polynomial = |degree| GramKernel::Polynomial { gamma: 0.25, coef0: -1.5, degree };
    let kernels = [GramKernel::Cosine, GramKernel::Rbf { gamma: 1.0 / 1024.0 }];
    for kernel in kernels.into_iter().chain([0, 1, 5].map(polynomial)) {
        assert_gram(gpu, (&x, &y), (kernel, &Semiring::PLUS_TIMES), &[method], 16.0 * T::EPSILON);
    }
    let zero = map(&Csr::<f64>::from_picture("0"), T::of);
    let steps = map(&matrix(200, 1, |_| [0]), |value| T::of((value * 64.0).round() / 128.0));
    assert_gram(gpu, (&steps, &zero), (GramKernel::Cosine, &Semiring::PLUS_TIMES), &[method], 0.0);
    // WGSL lets the error of an f32 exponential grow with its argument.
    let ulps = if T::EPSILON > f64::EPSILON { 4.0 + 2.0 * exponents } else { 4.0 };
    for gamma in [exponents, -exponents] {
        let rbf = (GramKernel::Rbf { gamma }, &Semiring::PLUS_TIMES);
        assert_gram(gpu, (&steps, &zero), rbf, &[method], ulps * T::EPSILON);
    }
    let far = map(&Csr::<f64>::from_picture("1e10; 30; 0"), T::of);
    let rbf = (GramKernel::Rbf { gamma: 1.0 }, &Semiring::PLUS_TIMES);
    assert_gram(gpu, (&far, &zero), rbf, &[method], 0.0);
}

pub fn gram_kernels_match_the_reference(gpu: &Context) {
    assert_kernels::<f32>(gpu, GramMethod::default(), 80.0);
}

fn assert_f64(gpu: &Context) {
    if gpu.device_info().has_f64() {
        assert_kernels::<f64>(gpu, GramMethod::PairMergeCached, 700.0);
        let x = Csr::<f64>::from_picture("1 .; . 2");
        let min_plus = (GramKernel::Linear, &Semiring::MIN_PLUS);
        assert_gram(gpu, (&x, &x), min_plus, &[GramMethod::PairMerge], 0.0);
    }
}

/// A result just past a binding is refused whole, and is right in two panels.
pub fn assert_result_past_a_binding(gpu: &Context, size: u32, methods: &[GramMethod]) {
    let [x, y] = [2.0, 3.0].map(|value| gpu.upload(&diagonal(size, value)).unwrap());
    for &method in methods {
        assert!(matches!(x.gram(&y).method(method).wait(), Err(Error::Limit { .. })));
        let (k, panels) = join(x.gram(&y).method(method));
        assert_eq!(panels, 2, "{method}");
        let expected = |cell| if cell % (size as usize + 1) == 0 { 6f32 } else { 0.0 };
        let wrong = (k.values().iter().enumerate())
            .find(|&(cell, found)| found.to_bits() != expected(cell).to_bits());
        assert_eq!(wrong, None, "{method}");
    }
}

pub fn gram_panels_fit_a_binding_and_the_cap(gpu: &Context) {
    assert_result_past_a_binding(gpu, (LOWERED_BINDING / 4).isqrt() as u32 + 1, GramMethod::ALL);

    let host = quarters::<f32>(&random(1, 50, 30, |row| row % 6));
    let (x, cap) = (gpu.upload(&host).unwrap(), 3000);
    let expected = reference::gram(&host, &host, LINEAR.0, LINEAR.1).unwrap();
    for &method in GramMethod::ALL {
        let gram = |cap| x.gram(&x).method(method).memory(cap);
        assert!(matches!(gram(cap).wait(), Err(Error::MemoryCap { .. })));
        assert_eq!(join(gram(cap)).0, expected, "{method}");
        // A panel that the caller keeps does not stop the next.
        let mut panels = gram(cap).panels().wait().unwrap();
        let kept = [(); 2].map(|()| panels.next_panel().wait().unwrap().unwrap());
        let bytes = 4 * (kept[1].rows() * kept[1].cols()) as u64;
        assert!(bytes + panels.report().scratch_bytes() <= cap, "{method}");
        let one_row = gram(100).panels().wait().and_then(|mut panels| panels.next_panel().wait());
        assert!(matches!(one_row, Err(Error::MemoryCap { cap: 100, .. })), "{method}");
    }
    // Later panels find their own rows' norms.
    let cosine = || x.gram(&x).kernel(GramKernel::Cosine);
    let ((whole, 1), (cut, 2..)) = (join(cosine()), join(cosine().memory(cap))) else {
        panic!("only the capped result is in several panels");
    };
    assert_eq!(whole, cut);
}

pub fn gram_matrices_keep_their_bits(gpu: &Context) {
    let row = |row| {
        [1e8f32, 1.0, -1e8]
            .into_iter()
            .cycle()
            .zip(0..300)
            .map(move |(value, column)| (row, column, value))
    };
    let x = gpu.upload(&Csr::from_triplets(3, 300, (0..3).flat_map(row)).unwrap()).unwrap();
    let y = gpu.upload(&ones(3, 300)).unwrap();
    for &method in GramMethod::ALL {
        let first = join(x.gram(&y).method(method));
        assert!((0..5).all(|_| join(x.gram(&y).method(method)) == first), "{method}");
    }
}

#[test]
fn other_semirings_and_scalars_match_the_reference() {
    assert_other_semirings(&LOWERED);
    assert_f64(&LOWERED);
}

#[test]
pub fn operands_can_have_any_format() {
    let full = LOWERED.upload(&Csr::<f32>::from_picture("1 2; 3 4")).unwrap();
    let gappy = LOWERED.upload(&Csr::from_picture(". .; 5 .; . 6")).unwrap();
    for (left, right) in FORMATS.into_iter().zip([1, 2, 0, 1].map(|index| FORMATS[index])) {
        let (x, y) = (full.to_format(left).wait().unwrap(), gappy.to_format(right).wait().unwrap());
        let k = x.gram(&y).wait().unwrap().download().wait().unwrap();
        assert_eq!(k.values(), [0.0, 5.0, 12.0, 0.0, 15.0, 24.0], "{left:?}, {right:?}");
    }
}

#[test]
pub fn operands_and_options_that_do_not_fit_are_refused() {
    let [x, wider] = [ones(2, 3), ones(4, 5)].map(|host| LOWERED.upload(&host).unwrap());
    assert!(matches!(
        x.gram(&wider).wait(),
        Err(Error::InnerSizes { left: (2, 3), right: (5, 4) })
    ));
    let foreign = LOWERED_PORTABLE.upload(&ones(2, 3)).unwrap();
    assert!(matches!(x.gram(&foreign).wait(), Err(Error::WrongContext)));
    let cosine = x.gram(&x).kernel(GramKernel::Cosine).semiring(Semiring::MIN_PLUS);
    assert!(matches!(cosine.wait(), Err(Error::InvalidArgument(_))));
    let vast =
        LOWERED.upload(&Csr::from_triplets(1, 1 << 31, [(0, 1 << 30, 3f32)]).unwrap()).unwrap();
    assert_eq!(join(vast.gram(&vast)).0.values(), [9.0]);
    let dense_vector = vast.gram(&vast).method(GramMethod::DenseVector).wait();
    assert!(matches!(dense_vector, Err(Error::Limit { .. })));
}

/// The stock cache and batches, and the true size of the portable profile's binding.
#[test]
#[ignore = "needs an NVIDIA GPU"]
fn the_stock_limits_give_the_right_gram_matrices_on_nvidia() {
    use super::contexts::{STOCK, STOCK_CUDA, STOCK_PORTABLE};
    for gpu in [&STOCK, &STOCK_CUDA, &STOCK_PORTABLE] {
        every_gram_method_matches_the_reference(gpu);
        assert_other_semirings(gpu);
        assert_f64(gpu);
    }
    assert_result_past_a_binding(&STOCK_PORTABLE, 5793, GramMethod::ALL);
}
