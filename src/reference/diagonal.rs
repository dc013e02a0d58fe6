//! From a matrix's diagonal to a vector, and back.

use crate::allocate::try_with_capacity;
use crate::matrix::Pattern;
use crate::{Csr, Dense, Error, Result, Scalar};

/// The diagonal as a vector, with a zero where it has no entry.
pub fn diagonal<T: Scalar>(a: &Csr<T>) -> Result<Dense<T>> {
    let mut diagonal = Dense::filled(a.rows().min(a.cols()), 1, T::ZERO)?;
    diagonal.for_each_row(|row, cell| {
        let (columns, values) = a.entries(row);
        cell[0] = columns.binary_search(&(row as u32)).map_or(T::ZERO, |entry| values[entry]);
    });
    Ok(diagonal)
}

/// The square matrix with an entry on its diagonal for each value of a vector.
pub fn to_diagonal<T: Scalar>(vector: &Dense<T>) -> Result<Csr<T>> {
    let rows = vector.rows();
    Error::check_shape("vector", vector.shape(), (rows, 1))?;
    let numbers = |count: usize| {
        let mut numbers = try_with_capacity(count)?;
        numbers.extend(0..count as u32);
        Ok::<_, Error>(numbers.into())
    };
    let pattern = Pattern { cols: rows, row_offsets: numbers(rows + 1)?, columns: numbers(rows)? };
    Ok(Csr::from_pattern(pattern, vector.shared_values().clone()))
}

/// The square matrix with ones on its diagonal.
pub fn identity<T: Scalar>(rows: usize) -> Result<Csr<T>> {
    Csr::<T>::check_shape(rows as u64, rows as u64)?;
    to_diagonal(&Dense::filled(rows, 1, T::ONE)?)
}

#[test]
fn a_diagonal_matrix_stores_its_zeros() {
    let vector = Dense::new(2, 1, vec![0, 5]).unwrap();
    assert_eq!(to_diagonal(&vector).unwrap(), Csr::from_picture("0 .; . 5"));
    assert_eq!(identity::<i32>(2).unwrap(), Csr::from_picture("1 .; . 1"));
}

#[test]
fn the_diagonal_is_as_long_as_the_shorter_side() {
    for (picture, wanted) in [("1 2 3; 4 . 6", [1, 0]), (". 2; 3 4; 5 6", [0, 4])] {
        assert_eq!(diagonal(&Csr::<i32>::from_picture(picture)).unwrap().values(), wanted);
    }
}
