//! Products and transposes against the reference.

use std::collections::BTreeSet;

use super::catalogue::{self, Case, matrix, noise, random};
use super::check::{Expected, METHODS, Testable, assert_product, join, map, multiply};
use super::contexts::{LOWERED_BINDING, STOCK, STOCK_PORTABLE};
use super::shaders;
use crate::{Context, Csr, Error, Method, ScalarKind, Semiring, reference};

/// Checks each case, and returns the kernels that ran.
pub fn assert_cases<T: Testable>(
    gpu: &Context,
    cases: &[Case],
    semiring: &Semiring,
    method: Method,
) -> BTreeSet<String> {
    let reports = cases.iter().map(|Case { name, a, b }| {
        assert_product(gpu, (name, &map(a, T::of), &map(b, T::of)), semiring, method)
    });
    reports
        .flat_map(|report| report.kernels().to_vec())
        .map(|kernel| kernel.name().into())
        .collect()
}

#[track_caller]
fn assert_all_ran(gpu: &Context, method: Method, kind: ScalarKind, ran: &BTreeSet<String>) {
    for variant in shaders::method_variants(
        gpu.device_info(),
        gpu.tuned(),
        method,
        kind,
        &Semiring::PLUS_TIMES,
    ) {
        let name = format!("{}/{}", variant.kernel.name, variant.lanes);
        assert!(ran.contains(&name), "no case reached {name}");
    }
}

fn catalogue_matches(gpu: &Context, method: Method) {
    let ran =
        assert_cases::<f32>(gpu, &catalogue::all(gpu.tuned(), 1), &Semiring::PLUS_TIMES, method);
    assert_all_ran(gpu, method, ScalarKind::F32, &ran);
}

pub fn auto_matches_the_reference_on_the_catalogue(gpu: &Context) {
    catalogue_matches(gpu, Method::Auto);
}

pub fn row_merge_matches_the_reference_on_the_catalogue(gpu: &Context) {
    catalogue_matches(gpu, Method::RowMerge);
}

pub fn stock_limits_match_the_reference<T: Testable>(gpu: &Context) {
    let cases = catalogue::stock(gpu.tuned());
    let ran = assert_cases::<T>(gpu, &cases, &Semiring::PLUS_TIMES, Method::Auto);
    assert_all_ran(gpu, Method::Auto, T::KIND, &ran);
}

#[test]
fn the_stock_kernels_match_the_reference() {
    stock_limits_match_the_reference::<f32>(&STOCK);
}

#[test]
fn the_stock_portable_kernels_match_the_reference() {
    stock_limits_match_the_reference::<f32>(&STOCK_PORTABLE);
}

pub fn random_products_match_the_reference(gpu: &Context) {
    let case = |seed: u64| {
        let pick = |what: u64, bits: u64| {
            1 + (noise(100 * seed + what) % (1 << (noise(100 * seed + 50 + what) % bits))) as u32
        };
        let lengths = |what| {
            move |row: u32| {
                noise(seed << 32 | what << 20 | u64::from(row)) as u32 % (1 + pick(what, 7))
            }
        };
        let (rows, inner, cols) = (pick(0, 6), pick(1, 9), pick(2, 31));
        Case {
            name: format!("seed {seed}"),
            a: random(seed, rows, inner, lengths(3)),
            b: random(!seed, inner, cols, lengths(4)),
        }
    };
    let cases: Vec<Case> = (0..40).map(case).collect();
    for method in METHODS {
        assert_cases::<f32>(gpu, &cases, &Semiring::PLUS_TIMES, method);
    }
}

/// Checks both methods on the few cases that reach every kernel.
pub fn assert_core_cases<T: Testable>(gpu: &Context, semiring: &Semiring) {
    for method in METHODS {
        assert_all_ran(
            gpu,
            method,
            T::KIND,
            &assert_cases::<T>(gpu, &catalogue::core(), semiring, method),
        );
    }
}

pub fn every_scalar_matches_the_reference(gpu: &Context) {
    assert_core_cases::<i32>(gpu, &Semiring::PLUS_TIMES);
    assert_core_cases::<u32>(gpu, &Semiring::MIN_PLUS);
    assert_core_cases::<bool>(gpu, &Semiring::OR_AND);
    if gpu.device_info().has_f64() {
        assert_core_cases::<f64>(gpu, &Semiring::PLUS_TIMES);
    } else {
        assert!(matches!(gpu.upload(&catalogue::identity(2)), Err(Error::Unsupported(_))));
    }
}

pub fn transposes_match_the_reference(gpu: &Context) {
    let shapes = [
        (0, 5, 0),
        (5, 0, 0),
        (1, 1, 1),
        (300, 2, 2),
        (3, 33, 9),
        (70, 1025, 90),
        (200, 40_000, 30),
    ];
    for (rows, cols, length) in shapes {
        let a = map(&random(1, rows, cols, |row| length * (row % 3)), f32::of);
        let transposed = gpu.upload(&a).unwrap().transpose().wait().unwrap();
        assert_eq!(
            transposed.download().wait().unwrap(),
            reference::transpose(&a).unwrap(),
            "{rows}×{cols}"
        );
    }
    let (a, b) = (map(&random(2, 30, 20, |_| 4), f32::of), map(&random(3, 10, 30, |_| 6), f32::of));
    let (left, right) = (gpu.upload(&a).unwrap(), gpu.upload(&b).unwrap());
    let product = left.t().matmul(right.t()).wait().unwrap().download().wait().unwrap();
    let [a, b] = [a, b].map(|matrix| reference::transpose(&matrix).unwrap());
    Expected::new(&a, &b, &Semiring::PLUS_TIMES).assert_matches(&product, "both transposed");
}

pub fn panels_make_up_the_product(gpu: &Context) {
    let (a, b) = (
        map(&random(1, 150, 20, |row| row % 4), f32::of),
        map(&matrix(20, 900, |row| row..400 + 20 * row), f32::of),
    );
    let expected = Expected::new(&a, &b, &Semiring::PLUS_TIMES);
    let (left, right) = (gpu.upload(&a).unwrap(), gpu.upload(&b).unwrap());
    let size = expected.product.nnz() as u64;
    assert!(4 * size > LOWERED_BINDING);
    assert!(
        matches!(left.matmul(&right).wait(), Err(Error::Limit { size: found, .. }) if found == size)
    );
    for (cap, least_panels, method) in
        [(u64::MAX, 2, Method::Auto), (100_000, 6, Method::Auto), (100_000, 6, Method::RowMerge)]
    {
        let mut panels = left.matmul(&right).method(method).memory(cap).panels().wait().unwrap();
        let (product, count) = join(&mut panels);
        assert!((least_panels..3 * least_panels).contains(&count), "{count} panels under {cap}");
        expected.assert_matches(&product, "panels");
    }

    // The second block's long row has so few pieces that a lane adds them up, among other rows.
    let uneven = map(
        &matrix(9000, 9000, |row| {
            0..[9000, 151]
                .get(row as usize / 8000)
                .filter(|_| row % 8000 == 0)
                .map_or(1, |&long| long)
        }),
        f32::of,
    );
    let column = map(&matrix(9000, 1, |_| [0]), f32::of);
    let (left, right) = (gpu.upload(&uneven).unwrap(), gpu.upload(&column).unwrap());
    let (product, _) = join(&mut left.matmul(&right).memory(600_000).panels().wait().unwrap());
    Expected::new(&uneven, &column, &Semiring::PLUS_TIMES)
        .assert_matches(&product, "long rows in two panels");

    let tall = map(&matrix(20_000, 20, |row| row % 16..row % 16 + 4), f32::of);
    let narrow = map(&matrix(20, 2, |row| (row < 2).then_some(row)), f32::of);
    assert!(matches!(gpu.upload(&tall), Err(Error::Limit { .. })));
    let right = gpu.upload(&narrow).unwrap();
    let (product, _) = join(&mut gpu.matmul_from_host(&tall, &right).panels().wait().unwrap());
    Expected::new(&tall, &narrow, &Semiring::PLUS_TIMES)
        .assert_matches(&product, "a left operand from the host");
}

pub fn results_keep_their_bits(gpu: &Context) {
    let cancelling = |(row, length)| {
        (0..length).map(move |column| (row, column, [1e8f32, 1.0, -1e8][column as usize % 3]))
    };
    let a =
        Csr::from_triplets(3, 600, [(0, 600), (1, 100), (2, 9)].into_iter().flat_map(cancelling))
            .unwrap();
    let b = map(&random(1, 600, 5, |_| 3), f32::of);
    for method in METHODS {
        let bits = || map(&multiply(gpu, &a, &b, &Semiring::PLUS_TIMES, method).0, f32::to_bits);
        let first = bits();
        let runs = if gpu.device_info().is_software() { 3 } else { 20 };
        (0..runs).for_each(|_| assert_eq!(bits(), first));
    }
}
