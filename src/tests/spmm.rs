//! Sparse times dense.

use super::catalogue::{matrix, noise, random};
use super::check::{Expected, Testable, map};
use super::formats::formats_of;
use crate::{Context, Csr, Dense, Error, Format, Report, Scalar, Semiring, reference};

fn as_dense<T: Scalar>(full: &Csr<T>) -> Dense<T> {
    Dense::new(full.rows(), full.cols(), full.values().to_vec()).unwrap()
}

fn column(values: &[f32]) -> Dense<f32> {
    Dense::new(values.len(), 1, values.to_vec()).unwrap()
}

/// The sparse product with a full operand has the same sums, in the rows that have any.
pub fn assert_spmm<T: Testable>(
    gpu: &Context,
    a: &Csr<f64>,
    width: u32,
    semiring: &Semiring,
    format: Format,
) -> Report {
    let (a, x) = (map(a, T::of), map(&matrix(a.cols() as u32, width, |_| 0..width), T::of));
    let left = gpu.upload(&a).unwrap().to_format(format).wait().unwrap();
    let right = gpu.upload_dense(&as_dense(&x)).unwrap();
    let (y, report) =
        left.matmul_dense(&right).semiring(semiring.clone()).reported().wait().unwrap();
    let y = y.download().wait().unwrap();
    let context = format!("{}×{} by {width}, {}, {semiring}", a.rows(), a.cols(), T::KIND);
    let expected = Expected::new(&a, &x, semiring);
    let is_fed = |row: &usize| !a.span(*row).is_empty();
    let values =
        (0..a.rows()).filter(is_fed).flat_map(|row| y.row(row).unwrap()).copied().collect();
    let (offsets, columns, _) = expected.product.clone().into_parts();
    expected
        .assert_matches(&Csr::new(a.rows(), x.cols(), offsets, columns, values).unwrap(), &context);
    let exact = reference::matmul_dense(&a, &as_dense(&x), semiring).unwrap();
    for row in (0..a.rows()).filter(|row| !is_fed(row)) {
        assert_eq!(y.row(row), exact.row(row), "{context}: the empty row {row}");
    }
    report
}

/// Rows of every length up to several pieces, with empty ones between.
pub fn skewed(gpu: &Context) -> Csr<f64> {
    let longest = 3 * gpu.tuned().spmm.piece_length;
    let length =
        |row: u32| [row / 2, noise(row.into()) as u32 % 3][row as usize % 2] * longest / 150;
    matrix(301, longest + 20, |row| (0..length(row)).map(move |index| index + row % 20))
}

pub fn dense_products_match_the_reference(gpu: &Context) {
    let alike = random(3, 290, 200, |row| 9 + row % 4);
    for (a, kernel) in [(&alike, "spmm_rows"), (&skewed(gpu), "spmm_carry")] {
        for width in [1, 2, 3, 4, 13, 32, 133] {
            let report = assert_spmm::<f32>(gpu, a, width, &Semiring::PLUS_TIMES, Format::Sparse);
            assert!(gpu.is_host() || report.kernels().last().unwrap().name().starts_with(kernel));
        }
    }
    // Neither the list of these rows, nor the sums of these pieces, would fit a lowered binding.
    let many = matrix(17_000, 20, |row| 0..if row == 9 { 20 } else { 1 });
    assert_spmm::<f32>(gpu, &many, 1, &Semiring::PLUS_TIMES, Format::Sparse);
    assert_spmm::<f32>(
        gpu,
        &matrix(110, 51, |_| 0..51),
        300,
        &Semiring::PLUS_TIMES,
        Format::Sparse,
    );
    for a in [matrix(0, 3, |_| []), matrix(3, 0, |_| []), matrix(5, 6, |_| 0..6)] {
        for (width, &format) in [0, 1, 4, 4].into_iter().zip(formats_of(&a)) {
            assert_spmm::<f32>(gpu, &a, width, &Semiring::PLUS_TIMES, format);
        }
    }
}

pub fn dense_products_take_any_scalar_and_semiring(gpu: &Context) {
    let a = skewed(gpu);
    assert_spmm::<f32>(gpu, &a, 1, &Semiring::MIN_PLUS, Format::Sparse);
    assert_spmm::<i32>(gpu, &a, 5, &"max-plus".parse().unwrap(), Format::Sparse);
    assert_spmm::<bool>(gpu, &a, 1, &"and-or".parse().unwrap(), Format::Sparse);
    if gpu.device_info().has_f64() {
        for a in [&a, &matrix(3, 0, |_| [])] {
            assert_spmm::<f64>(gpu, a, 6, &Semiring::PLUS_TIMES, Format::Sparse);
        }
    }
}

pub fn steps_scale_and_accumulate(gpu: &Context) {
    let a = gpu.upload(&Csr::<f32>::from_picture("2 .; . .")).unwrap();
    let mut x = gpu.upload_dense(&column(&[3.0, 4.0])).unwrap();
    let mut y = gpu.upload_dense(&column(&[f32::NAN; 2])).unwrap();
    let overwrite = a.matmul_dense(&x).beta(0.0).step(&mut y).wait().unwrap();
    gpu.run([&overwrite]).wait().unwrap();
    assert_eq!(y.download().wait().unwrap(), column(&[6.0, 0.0]));
    let back = a.matmul_dense(&y).alpha(-1.0).beta(0.5).step(&mut x).wait().unwrap();
    gpu.run([&back, &overwrite, &back]).wait().unwrap();
    assert_eq!(x.download().wait().unwrap(), column(&[36.75, 1.0]));

    let refusal = |result: crate::Result<crate::Step>| result.unwrap_err().to_string();
    assert!(refusal(a.matmul_dense(&x).step(&mut x.clone()).wait()).contains("shares its buffer"));
    let scaled = a.matmul_dense(&x).semiring(Semiring::MIN_PLUS).alpha(2.0);
    assert!(refusal(scaled.step(&mut y).wait()).contains("need plus-times"));
    let mut long = gpu.upload_dense(&column(&[0.0; 3])).unwrap();
    assert_eq!(
        refusal(a.matmul_dense(&x).step(&mut long).wait()),
        "the output is 3×1, but must be 2×1"
    );
    assert!(matches!(a.matmul_dense(&long).wait(), Err(Error::InnerSizes { .. })));
    assert!(matches!(a.matmul_dense(&x).beta(1.0).wait(), Err(Error::InvalidArgument(_))));
}
