//! Matrices built from triplets on the device, against the reference.

use super::catalogue::noise;
use super::contexts::STOCK;
use super::formats::vast;
use crate::{Context, Dense, Error, Format, Hypersparse, Operator, Scalar, Triplets, reference};

/// On `i32` it wraps, and its result depends on the order of all the repeats.
const HASH: &str = "31 * a + b";

pub fn lists<T: Scalar>(triplets: &[(u32, u32, T)]) -> (Vec<u32>, Vec<u32>, Vec<T>) {
    triplets.iter().copied().collect()
}

/// Random triplets in 80×50, of which one in `share` falls in the same cell.
pub fn repeating(count: u64, share: u64) -> Vec<(u32, u32, i32)> {
    let draw = |index: u64| match noise(index) {
        bits if bits % share == 0 => (41, 7, index as i32),
        bits => ((bits >> 8) as u32 % 40 * 2, (bits >> 40) as u32 % 50, bits as i32),
    };
    (0..count).map(draw).collect()
}

pub fn repeats_fold_in_the_order_given(gpu: &Context) {
    // One cell has so many that its fold takes several launches.
    let random = repeating(3000, 30);
    for (rows, triplets, format) in [
        (80, &random[..], Format::Sparse),
        (80, &random[..4], Format::Hypersparse),
        (80, &[], Format::Hypersparse),
        (0, &[], Format::Sparse),
    ] {
        let expected =
            reference::matrix_from_triplets(rows, 50, triplets.iter().copied(), HASH).unwrap();
        let (r, c, v) = lists(triplets);
        let indices =
            |list: &[u32]| gpu.upload_dense(&Dense::new(list.len(), 1, list.into()).unwrap());
        let values = gpu.upload_dense(&Dense::new(v.len(), 1, v.clone()).unwrap()).unwrap();
        let resident = [indices(&r).unwrap(), indices(&c).unwrap()];
        for triplets in [
            Triplets::on_host(&r, &c, &v),
            Triplets::on_device(&resident[0], &resident[1], &values),
        ] {
            let a = gpu.matrix_from_triplets(rows, 50, triplets, HASH).wait().unwrap();
            assert_eq!((a.format(), a.nnz()), (format, expected.nnz()));
            assert!(a.download().wait().unwrap() == expected);
        }
    }
    assert_vast_build(gpu, vast());
    if gpu.device_info().has_f64() {
        assert_vast_build(
            gpu,
            vast().into_iter().map(|(r, c, v)| (r, c, f64::from(v) / 3.0)).collect(),
        );
    }
}

fn assert_vast_build<T: Scalar>(gpu: &Context, triplets: Vec<(u32, u32, T)>) {
    let (size, (r, c, v)) = (1 << 31, lists(&triplets));
    let a = gpu
        .matrix_from_triplets(size, size, Triplets::on_host(&r, &c, &v), Operator::Plus)
        .wait()
        .unwrap();
    let expected = Hypersparse::from_triplets(size, size, triplets).unwrap();
    assert!(expected.nnz() < v.len() && a.download_hypersparse().wait().unwrap() == expected);
}

pub fn bad_triplets_are_refused(gpu: &Context) {
    let refusal = |triplets: Triplets<i32>| {
        gpu.matrix_from_triplets(2, 3, triplets, HASH).wait().unwrap_err()
    };
    for (rows, columns, cause) in [
        (&[1, 2, 9], &[0, 2, 0], "row 2, column 2 is outside a 2×3 matrix"),
        (&[0, 1, 2], &[0, u32::MAX, 0], "row 1, column 4294967295 is outside"),
        (&[1, 0, 0], &[3, 0, 0], "row 1, column 3 is outside"),
    ] {
        let error = refusal(Triplets::on_host(rows, columns, &[1; 3]));
        assert!(matches!(&error, Error::InvalidMatrix(text) if text.contains(cause)), "{error}");
    }
    let error = refusal(Triplets::on_host(&[0, 1], &[0, 1], &[1]));
    assert!(error.to_string().contains("the list of values is 1×1, but must be 2×1"), "{error}");
    let indices = gpu.upload_dense(&Dense::new(1, 1, vec![0]).unwrap()).unwrap();
    let foreign = STOCK.upload_dense(&Dense::new(1, 1, vec![0]).unwrap()).unwrap();
    assert!(matches!(
        refusal(Triplets::on_device(&indices, &indices, &foreign)),
        Error::WrongContext
    ));
}
