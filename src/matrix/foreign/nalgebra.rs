//! To and from nalgebra-sparse, whose indices are `usize`.

use nalgebra_sparse::{CscMatrix, CsrMatrix};

use super::{Order, export, import};
use crate::{Csr, Error, Result, Scalar};

macro_rules! conversions {
    ($matrix:ident, $order:expr, $borrow:ident, $build:ident) => {
        /// Keeps the values of a matrix by rows.
        impl<T: Scalar> TryFrom<$matrix<T>> for Csr<T> {
            type Error = Error;

            fn try_from(matrix: $matrix<T>) -> Result<Self> {
                let shape = (matrix.nrows(), matrix.ncols());
                let (offsets, indices, values) = matrix.disassemble();
                import(shape, $order, (offsets.into(), indices.into(), values.into()))
            }
        }

        impl<T: Scalar> TryFrom<&$matrix<T>> for Csr<T> {
            type Error = Error;

            fn try_from(matrix: &$matrix<T>) -> Result<Self> {
                let (offsets, indices, values) = matrix.$borrow();
                let arrays = (offsets.into(), indices.into(), values.into());
                import((matrix.nrows(), matrix.ncols()), $order, arrays)
            }
        }

        impl<T: Scalar> TryFrom<Csr<T>> for $matrix<T> {
            type Error = Error;

            fn try_from(matrix: Csr<T>) -> Result<Self> {
                let ((rows, cols), (offsets, indices, values)) =
                    (matrix.shape(), export(matrix, $order)?);
                Self::$build(rows, cols, offsets, indices, values)
                    .map_err(|cause| Error::InvalidMatrix(cause.to_string()))
            }
        }
    };
}

conversions!(CsrMatrix, Order::Rows, csr_data, try_from_csr_data);
conversions!(CscMatrix, Order::Columns, csc_data, try_from_csc_data);
