//! The steps around a product, against the reference. The formulas are few, since each is a kernel.

use super::catalogue::{matrix, noise, random};
use super::check::{Testable, map};
use super::contexts::STOCK;
use super::formats::{formats_of, vast};
use crate::matrix::device_matrix::DeviceMatrix;
use crate::resident::Resident;
use crate::{
    Context, Csr, Dense, Error, Format, Hypersparse, Matrix, Monoid, Pending, Scalar, Select,
    reference,
};

/// It tells its operands apart, and is exact on every scalar.
pub const MINUS: &str = "a - b";

const PARTS: [Select; 6] = [
    Select::Lower,
    Select::StrictlyLower,
    Select::Upper,
    Select::StrictlyUpper,
    Select::Diagonal,
    Select::OffDiagonal,
];

/// Empty, short and long rows.
fn gappy(seed: u64) -> Csr<f64> {
    random(seed, 60, 300, |row| [0, 0, 3, 40, 600][noise(seed << 32 | u64::from(row)) as usize % 5])
}

fn upload<T: Scalar>(gpu: &Context, host: &Csr<T>, format: Format) -> Matrix<T> {
    gpu.upload(host).unwrap().to_format(format).wait().unwrap()
}

#[track_caller]
fn assert_gives<T: Scalar>(
    found: Pending<Matrix<T>>,
    expected: crate::Result<Csr<T>>,
    format: Format,
) {
    let (found, expected) = (found.wait().unwrap(), expected.unwrap());
    assert_eq!((found.format(), found.nnz()), (format, expected.nnz()));
    assert!(found.download().wait().unwrap() == expected, "{found:?}");
    if let Resident::Device(_, DeviceMatrix::Rows(rows)) = &found.resident {
        let bound = rows.csr.longest_row as usize;
        assert!((0..expected.rows()).all(|row| expected.span(row).len() <= bound));
    }
}

/// The format of a result with a new pattern.
fn compressed(formats: &[Format]) -> Format {
    let is_hypersparse = formats.iter().all(|&format| format == Format::Hypersparse);
    if is_hypersparse { Format::Hypersparse } else { Format::Sparse }
}

pub fn assert_steps<T: Testable>(gpu: &Context, hosts: [&Csr<f64>; 2], formats: &[Format]) {
    let [host, other] = &hosts.map(|host| map(host, T::of));
    let vector =
        |length| Dense::new(length, 1, (0..length).map(|i| T::of(i as f64 / 99.0 - 0.3)).collect());
    let [by_row, by_column] = [host.rows(), host.cols()].map(|length| vector(length).unwrap());
    let [rows, columns] = [&by_row, &by_column].map(|vector| gpu.upload_dense(vector).unwrap());
    let single = gpu.upload_dense(&Dense::new(1, 1, vec![T::of(2.0)]).unwrap()).unwrap();
    for &format in formats {
        let (a, fewer) = (upload(gpu, host, format), compressed(&[format]));
        for b in [Some(T::of(0.5)), host.values().first().copied()].into_iter().flatten() {
            assert_gives(a.map(MINUS, b), reference::map(host, MINUS, b), format);
            let test = if T::KIND.is_complex() { "a != b" } else { "a < b" };
            assert_gives(a.select_values(test, b), reference::select_values(host, test, b), fewer);
        }
        for part in PARTS {
            assert_gives(a.select(part), reference::select(host, part), fewer);
        }
        assert_gives(
            a.scale_rows(&rows, MINUS),
            reference::scale_rows(host, &by_row, MINUS),
            format,
        );
        let expected = reference::scale_columns(host, &by_column, MINUS);
        assert_gives(a.scale_columns(&columns, MINUS), expected, format);
        for scaled in [a.scale_rows(&single, MINUS), a.scale_columns(&single, MINUS)] {
            assert_gives(scaled, reference::map(host, MINUS, Some(T::of(2.0))), format);
        }
        let two = Dense::new(1, 1, vec![T::of(2.0)]).unwrap();
        assert_gives(
            a.scale_rows(&single, MINUS),
            reference::scale_rows(host, &two, MINUS),
            format,
        );
        for &other_format in formats.iter().filter(|format| formats_of(other).contains(format)) {
            let (b, more) = (upload(gpu, other, other_format), compressed(&[format, other_format]));
            assert_gives(a.union(&b, MINUS), reference::union(host, other, MINUS), more);
            let expected = reference::intersection(host, other, MINUS);
            assert_gives(a.intersection(&b, MINUS), expected, fewer);
        }
    }
}

pub fn operations_take_every_format(gpu: &Context) {
    let (full, empty) = (matrix(9, 32, |_| 0..32), matrix(9, 32, |_| []));
    let (no_rows, no_columns) = (matrix(0, 3, |_| []), matrix(3, 0, |_| []));
    let (left, right) = (gappy(1), map(&gappy(2), |value| value / 2.0));
    for hosts in [[&left, &right], [&full, &full], [&full, &empty], [&empty, &full]] {
        assert_steps::<f32>(gpu, hosts, formats_of(hosts[0]));
    }
    for host in [&no_rows, &no_columns] {
        assert_steps::<f32>(gpu, [host, host], &[Format::Hypersparse, Format::Full]);
    }
}

/// `u32` is left out: it has the kernels of `bool` and the arithmetic of `i32`.
pub fn operations_take_every_scalar(gpu: &Context) {
    let hosts = [&gappy(3), &map(&gappy(4), |value| 0.5 - value)];
    assert_steps::<i32>(gpu, hosts, &[Format::Sparse]);
    assert_steps::<bool>(gpu, hosts, &[Format::Sparse]);
    if gpu.device_info().has_f64() {
        assert_steps::<f64>(gpu, hosts, &[Format::Sparse]);
    }
}

/// The lowered bindings of 256 KiB are the check on memory. The reference works on the ranks of the
/// row and column numbers, which keep their order.
pub fn hypersparse_operands_cost_only_their_entries(gpu: &Context) {
    let left = vast();
    let right: Vec<_> =
        left[..40].iter().flat_map(|&(r, c, v)| [(r, c, 9.0), (r + 1, c, v)]).collect();
    let mut numbers: Vec<u32> = left.iter().chain(&right).flat_map(|&(r, c, _)| [r, c]).collect();
    numbers.sort_unstable();
    numbers.dedup();
    let rank = |number| numbers.binary_search(&number).unwrap() as u32;
    let [host, other] = &[&left, &right].map(|triplets| {
        let ranked = triplets.iter().map(|&(row, column, value)| (rank(row), rank(column), value));
        Csr::from_triplets(numbers.len(), numbers.len(), ranked).unwrap()
    });
    let spread = |host: &Csr<f32>| {
        let triplets =
            host.triplets().map(|(r, c, v)| (numbers[r as usize], numbers[c as usize], v));
        Hypersparse::from_triplets(1 << 31, 1 << 31, triplets).unwrap()
    };
    let [a, b] = &[host, other].map(|host| gpu.upload_hypersparse(&spread(host)).unwrap());
    // A selection leaves stored rows empty.
    let lower = a.select(Select::Lower).wait().unwrap();
    let host_lower = reference::select(host, Select::Lower).unwrap();
    for (found, expected) in [
        (a.map(MINUS, 1.0), reference::map(host, MINUS, 1.0)),
        (a.select_values("a < b", 3.0), reference::select_values(host, "a < b", 3.0)),
        (lower.union(b, MINUS), reference::union(&host_lower, other, MINUS)),
        (b.intersection(&lower, MINUS), reference::intersection(other, &host_lower, MINUS)),
    ] {
        let found = found.wait().unwrap().download_hypersparse().wait().unwrap();
        assert!(found.nnz() > 0 && found == spread(&expected.unwrap()));
    }
    assert!(
        gpu.is_host() || matches!(a.reduce_rows(Monoid::Plus).wait(), Err(Error::Limit { .. }))
    );
    assert_eq!(
        a.reduce(Monoid::Plus).wait().unwrap(),
        reference::reduce(host, Monoid::Plus).unwrap()
    );
}

fn assert_sums<T: Scalar>(gpu: &Context, host: &Csr<T>, monoid: Monoid) {
    for &format in formats_of(host) {
        let a = upload(gpu, host, format);
        assert_eq!(
            a.reduce(monoid).wait().unwrap(),
            reference::reduce(host, monoid).unwrap(),
            "{a:?}"
        );
    }
}

pub fn reductions_match_the_reference(gpu: &Context) {
    for host in [gappy(5), matrix(1, 1, |_| [0]), matrix(2, 2, |_| [])] {
        // Whole numbers add up exactly in any order, and with none below 1 an absent cell would show.
        let whole = map(&host, |value| (value * 50.0).round() as f32 + 101.0);
        assert_sums(gpu, &whole, Monoid::Plus);
        assert_sums(gpu, &whole, Monoid::Min);
        for &format in formats_of(&whole) {
            let least = upload(gpu, &whole, format).reduce_rows(Monoid::Min).wait().unwrap();
            assert_eq!(
                least.download().wait().unwrap(),
                reference::reduce_rows(&whole, Monoid::Min).unwrap()
            );
        }
        let large = map(&host, u32::of);
        assert_sums(gpu, &large, Monoid::And);
        for &format in formats_of(&large) {
            assert_eq!(
                upload(gpu, &large, format).exact_sum().wait().unwrap(),
                reference::exact_sum(&large).unwrap()
            );
        }
    }
    let wide = map(&random(7, 40, 1 << 31, |row| if row == 9 { 5000 } else { row % 4 }), i32::of);
    let sums = gpu.upload(&wide).unwrap().reduce_rows(Monoid::Plus).wait().unwrap();
    assert_eq!(
        sums.download().wait().unwrap(),
        reference::reduce_rows(&wide, Monoid::Plus).unwrap()
    );
    if gpu.device_info().has_f64() {
        assert_sums(gpu, &map(&gappy(6), |value| value - 3.0), Monoid::Max);
    }
}

pub fn operations_refuse_bad_operands(gpu: &Context) {
    let (host, vector) =
        (Csr::<i32>::from_picture(". . .; . . ."), Dense::new(3, 1, vec![0; 3]).unwrap());
    let (a, narrow) = (gpu.upload(&host).unwrap(), gpu.upload(&Csr::from_picture("1; 2")).unwrap());
    let (foreign, foreign_vector) =
        (STOCK.upload(&host).unwrap(), STOCK.upload_dense(&vector).unwrap());
    let vector = gpu.upload_dense(&vector).unwrap();
    for (refused, cause) in [
        (a.map("a * b", None), "no value for b"),
        (a.select_values("a > 0.5", None), "0.5"),
        (a.union(&a, "a +"), "expected a value"),
        (a.scale_columns(&vector, "sqrt(b)"), "sqrt needs f32 or f64"),
        (a.scale_rows(&vector, MINUS), "the vector is 3×1, but must be 2×1"),
        (a.intersection(&narrow, MINUS), "the second operand is 2×1, but must be 2×3"),
        (a.union(&foreign, MINUS), "different contexts"),
        (a.scale_columns(&foreign_vector, MINUS), "different contexts"),
    ] {
        let error: Error = refused.wait().unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
    }
}
