use crate::io::{AnyMatrix, read_any_from};
use crate::{Dense, Error};

pub(super) fn file(dtype: &str, fortran_order: &str, shape: &str, elements: &[u8]) -> Vec<u8> {
    let header =
        format!("{{'descr': '{dtype}', 'fortran_order': {fortran_order}, 'shape': {shape}, }}\n");
    [b"\x93NUMPY\x01\x00", &(header.len() as u16).to_le_bytes()[..], header.as_bytes(), elements]
        .concat()
}

#[test]
fn an_array_is_dense_in_either_order_and_a_vector_is_a_column() {
    for (order, shape, (rows, cols), values) in [
        ("False", "(2, 3)", (2, 3), [1, 2, 3, 4, 5, 0]),
        ("True", "(2, 3)", (2, 3), [1, 3, 5, 2, 4, 0]),
        ("False", "(3L, 2L)", (3, 2), [1, 2, 3, 4, 5, 0]),
        ("False", "(6L,)", (6, 1), [1, 2, 3, 4, 5, 0]),
    ] {
        let read = read_any_from::<i32>(&file("|u1", order, shape, &[1, 2, 3, 4, 5, 0])[..]);
        assert_eq!(read.unwrap(), AnyMatrix::Dense(Dense::new(rows, cols, values.into()).unwrap()));
    }
}

#[test]
fn what_is_no_matrix_of_the_type_is_refused() {
    let large = [0, 9_007_199_254_740_993].map(i64::to_le_bytes).concat();
    for (dtype, shape, elements, because) in [
        ("|u1", "(1, 1, 1)", &[1][..], "3 dimensions"),
        ("|u1", "()", &[1], "0 dimensions"),
        ("|u1", "(2, 2)", &[1, 2, 3], "3 bytes for the shape"),
        ("|O", "(1,)", &[1], "not numbers"),
        ("<i8", "(1, 2)", &large, "9007199254740993 at (0, 1)"),
    ] {
        let read = read_any_from::<f64>(&file(dtype, "False", shape, elements)[..]);
        assert!(
            matches!(&read, Err(Error::InvalidMatrix(cause)) if cause.contains(because)),
            "{read:?}"
        );
    }
}
