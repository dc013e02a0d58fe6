//! A matrix's diagonal.

use crate::{Csr, Dense, Result, Scalar};

/// The diagonal as a vector, with a zero where it has no entry.
pub fn diagonal<T: Scalar>(a: &Csr<T>) -> Result<Dense<T>> {
    let mut diagonal = Dense::filled(a.rows().min(a.cols()), 1, T::ZERO)?;
    diagonal.for_each_row(|row, cell| {
        let (columns, values) = a.entries(row);
        cell[0] = columns.binary_search(&(row as u32)).map_or(T::ZERO, |entry| values[entry]);
    });
    Ok(diagonal)
}

#[test]
fn the_diagonal_is_as_long_as_the_shorter_side() {
    for (picture, wanted) in [("1 2 3; 4 . 6", [1, 0]), (". 2; 3 4; 5 6", [0, 4])] {
        assert_eq!(diagonal(&Csr::<i32>::from_picture(picture)).unwrap().values(), wanted);
    }
}
