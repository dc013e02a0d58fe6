//! The formats of a matrix on the device, and the conversions between them.

use super::catalogue::{matrix, noise, random};
use super::check::map;
use crate::{Context, Csr, Dense, Error, Format, Hypersparse, Scalar, reference};

pub const FORMATS: [Format; 4] =
    [Format::Sparse, Format::Hypersparse, Format::Bitmap, Format::Full];

/// The formats that can hold a matrix.
pub fn formats_of<T: Scalar>(a: &Csr<T>) -> &'static [Format] {
    &FORMATS[..if a.nnz() == a.rows() * a.cols() { 4 } else { 3 }]
}

pub fn conversions_and_transposes_keep_the_entries(gpu: &Context) {
    let gappy = random(1, 300, 70, |row| [0, 0, 9, 0, 60][noise(row.into()) as usize % 5]);
    let (full, empty) = (matrix(33, 31, |_| 0..31), matrix(5, 4, |_| []));
    for host in [gappy, full, empty, matrix(0, 3, |_| []), matrix(3, 0, |_| [])] {
        let host = map(&host, |value| value as f32);
        let hypersparse =
            Hypersparse::from_triplets(host.rows(), host.cols(), host.triplets()).unwrap();
        for &from in formats_of(&host) {
            let a = gpu.upload(&host).unwrap().to_format(from).wait().unwrap();
            for &to in formats_of(&host) {
                let converted = a.to_format(to).wait().unwrap();
                assert_eq!((converted.format(), converted.nnz()), (to, host.nnz()));
                assert_eq!(converted.download().wait().unwrap(), host, "{from:?} to {to:?}");
            }
            assert_eq!(a.download_hypersparse().wait().unwrap(), hypersparse);
            let transposed = a.transpose().wait().unwrap();
            assert_eq!(transposed.format(), from);
            assert_eq!(transposed.download().wait().unwrap(), reference::transpose(&host).unwrap());
        }
    }
    let gap = gpu.upload(&Csr::<f32>::from_picture("1 .")).unwrap();
    let error = gap.to_format(Format::Full).wait().unwrap_err();
    assert!(error.to_string().contains("lacks 1"), "{error}");
}

/// A thousand entries, in rows and columns numbered up to 2^31.
pub fn vast() -> Vec<(u32, u32, f32)> {
    let vertex = |seed: u64| (noise(noise(seed) % 150) >> 33) as u32;
    (0..1000).map(|entry| (vertex(entry), vertex(entry + 1000), (entry % 7) as f32)).collect()
}

/// The lowered bindings of 256 KiB are the check on memory.
pub fn a_hypersparse_matrix_costs_only_its_entries(gpu: &Context) {
    let size = 1 << 31;
    let a =
        gpu.upload_hypersparse(&Hypersparse::from_triplets(size, size, vast()).unwrap()).unwrap();
    let flipped = vast().into_iter().map(|(row, column, value)| (column, row, value));
    let transposed = a.transpose().wait().unwrap().download_hypersparse().wait().unwrap();
    assert_eq!(transposed, Hypersparse::from_triplets(size, size, flipped).unwrap());
    for format in [Format::Sparse, Format::Bitmap] {
        assert!(gpu.is_host() || matches!(a.to_format(format).wait(), Err(Error::Limit { .. })));
    }
}

pub fn dense_matrices_go_up_and_down(gpu: &Context) {
    for (rows, cols) in [(7, 1), (7, 2), (7, 3), (300, 5), (2, 8), (0, 5), (5, 0)] {
        let host =
            Dense::new(rows, cols, (0..rows * cols).map(|cell| cell as f32).collect()).unwrap();
        let dense = gpu.upload_dense(&host).unwrap();
        assert_eq!(dense.download().wait().unwrap(), host);
        let full = dense.to_matrix().wait().unwrap();
        assert_eq!(full.download().wait().unwrap().values(), host.values());
    }
    let a = gpu.upload(&Csr::<f32>::from_picture("1 . 2; . . .")).unwrap();
    let dense = a.to_dense(-0.5).wait().unwrap().download().wait().unwrap();
    assert_eq!(dense.values(), [1.0, -0.5, 2.0, -0.5, -0.5, -0.5]);
    if gpu.device_info().has_f64() {
        let gap = gpu.upload(&Csr::<f64>::from_picture(".")).unwrap();
        let filled =
            |value| gap.to_dense(value).wait().unwrap().download().wait().unwrap().values()[0];
        for value in [0.0, 0.1, -1e300, f64::MAX, f64::MIN_POSITIVE, f64::INFINITY] {
            assert_eq!(filled(value).to_bits(), value.to_bits(), "{value}");
        }
        assert!(filled(f64::NAN).is_nan());
    }
}
