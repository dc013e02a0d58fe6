//! Small files with billions of rows.

use super::{assert_refused, parse};
use crate::io::{AnyMatrix, read_any_from};
use crate::{Csr, Error, Hypersparse};

const ROWS: usize = 4_000_000_000;
const FILES: [&str; 2] = [
    "%%MatrixMarket matrix coordinate real general\n4000000000 4000000000 1\n4000000000 8 5\n",
    "# FromNodeId ToNodeId Weight\n3999999999 7 2\n3999999999 7 3\n",
];

#[test]
fn they_are_read_as_hypersparse() {
    let expected = Hypersparse::from_triplets(ROWS, ROWS, [(3_999_999_999, 7, 5)]).unwrap();
    for text in FILES {
        assert_eq!(
            read_any_from(text.as_bytes()).unwrap(),
            AnyMatrix::Hypersparse(expected.clone())
        );
    }
}

#[test]
fn millions_of_empty_rows_get_offsets_only_on_request() {
    let read = read_any_from::<i32>(&b"0 1\n1 1100000\n1100000 0\n"[..]).unwrap();
    assert!(matches!(&read, AnyMatrix::Hypersparse(a) if a.row_numbers() == [0, 1, 1_100_000]));
    let a = read.into_csr().unwrap();
    assert_eq!((a.rows(), a.row(1_100_000)), (1_100_001, Some((&[0][..], &[1][..]))));
}

#[test]
fn compressed_rows_are_a_limit() {
    for text in FILES.into_iter().chain(["%%MatrixMarket matrix array real general\n4000000000 0"])
    {
        let error = parse::<f32>(text).unwrap_err();
        assert!(matches!(error, Error::Limit { size: 4_000_000_000, .. }));
        assert!(error.to_string().contains("rows, nearly all empty"));
    }
    assert_refused(parse::<f32>("0 1\n0 4294967294\n"), 2, "outside 0 to 4294967293");
}

#[test]
fn a_sum_that_overflows_is_named_by_its_true_row() {
    let error = read_any_from::<u32>(&b"3999999999,7,4e9\n3999999999,7,4e9\n"[..]).unwrap_err();
    assert!(error.to_string().contains("repeated entries at (3999999999, 7)"));
}

#[test]
fn a_small_hypersparse_matrix_has_compressed_rows() {
    let a = Hypersparse::from_triplets(5, 2, [(1, 0, 1), (1, 1, 2), (3, 1, 3)]).unwrap();
    let expected = Csr::from_picture(". .; 1 2; . .; . 3; . .");
    assert_eq!(AnyMatrix::Hypersparse(a).into_csr().unwrap(), expected);
}
