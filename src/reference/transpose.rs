//! The transpose, as a counting sort by column.

use crate::allocate::try_filled;
use crate::watch::Stage;
use crate::{Csr, Result, Scalar};

/// The transpose of `a`.
pub fn transpose<T: Scalar>(a: &Csr<T>) -> Result<Csr<T>> {
    transpose_with(a, |value| value)
}

/// The transpose of `a`, with the conjugate of each complex value.
pub fn conjugate_transpose<T: Scalar>(a: &Csr<T>) -> Result<Csr<T>> {
    transpose_with(a, T::conjugate)
}

fn transpose_with<T: Scalar>(a: &Csr<T>, change: impl Fn(T) -> T) -> Result<Csr<T>> {
    Csr::<T>::check_shape(a.cols() as u64, a.rows() as u64)?;
    let mut row_offsets = try_filled(a.cols() + 1, 0)?;
    a.columns().iter().for_each(|&column| row_offsets[column as usize] += 1);
    for column in 0..a.cols() {
        row_offsets[column + 1] += row_offsets[column];
    }

    let (mut columns, mut values) = (try_filled(a.nnz(), 0)?, try_filled(a.nnz(), T::ZERO)?);
    let stage = Stage::begin("transposing", a.rows() as u64);
    // Filling backwards moves each offset from its row's end to its start.
    for row in (0..a.rows()).rev() {
        stage.step(row)?;
        for entry in a.span(row) {
            let offset = &mut row_offsets[a.columns()[entry] as usize];
            *offset -= 1;
            (columns[*offset as usize], values[*offset as usize]) =
                (row as u32, change(a.values()[entry]));
        }
    }
    Ok(Csr::from_valid_parts(a.rows(), row_offsets, columns, values))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rows_become_sorted_columns_and_zeros_stay() {
        let a = Csr::<i32>::from_picture("1 . 0 .; 3 . 4 .; . . 5 6");
        assert_eq!(transpose(&a).unwrap(), Csr::from_picture("1 3 .; . . .; 0 4 5; . . 6"));
    }

    #[test]
    fn zero_dimensions_swap() {
        let empty = |rows, cols| Csr::<f32>::from_triplets(rows, cols, []).unwrap();
        assert_eq!(transpose(&empty(0, 3)).unwrap(), empty(3, 0));
        assert_eq!(transpose(&empty(3, 0)).unwrap(), empty(0, 3));
    }
}
