//! A matrix's values as a dense vector in the same memory, and the reverse.

use super::dense_storage::DenseStorage;
use crate::{DenseMatrix, Error, Matrix, Result, Scalar};

impl<T: Scalar> Matrix<T> {
    /// The value of each entry, row after row, as a vector that shares the matrix's memory: what
    /// writes one writes the other.
    ///
    /// A bitmap does not keep its values that way, and is an [`Error::InvalidArgument`].
    ///
    /// ```
    /// use wgsparse::{Context, Csr, Dense};
    ///
    /// let gpu = Context::open().wait()?;
    /// let a = gpu.upload(&Csr::from_triplets(2, 2, [(0, 1, 1.0f32), (1, 0, 2.0)])?)?;
    /// let fresh = gpu.upload_dense(&Dense::new(2, 1, vec![5.0f32, 6.0])?)?;
    /// gpu.run([&a.values()?.copy_step(&fresh).wait()?]).wait()?;
    /// assert_eq!(a.download().wait()?.values(), [5.0, 6.0]);
    /// # Ok::<(), wgsparse::Error>(())
    /// ```
    pub fn values(&self) -> Result<DenseMatrix<T>> {
        Ok(DenseMatrix::new(&self.device, self.own_values()?))
    }

    /// A matrix that shares this one's pattern, and the memory of a vector with a value for each
    /// entry. Nothing is copied, so later writes to the vector change the matrix.
    ///
    /// A vector in a caller's buffer must have no gaps, and start at a multiple of the device's
    /// `min_storage_buffer_offset_alignment`, as 256 always is. [Copy](DenseMatrix::copy_step) any
    /// other into [`Matrix::values`]. A bitmap is refused as it is there.
    pub fn with_values<U: Scalar>(&self, values: &DenseMatrix<U>) -> Result<Matrix<U>> {
        self.device.check_same(&values.device)?;
        let entries = self.own_values()?.rows as usize;
        Error::check_shape("vector of values", values.shape(), (entries, 1))?;
        if values.storage.first != 0 || values.storage.stride != 1 {
            return Err(Error::InvalidArgument(
                "values with gaps, or at an offset where no binding can start, cannot be shared: \
                 copy them into the matrix's own"
                    .into(),
            ));
        }
        Ok(Matrix::new(&self.device, self.stored.with_values(values.storage.clone())))
    }

    fn own_values(&self) -> Result<DenseStorage> {
        self.stored.entry_values().ok_or_else(|| {
            Error::InvalidArgument(
                "a bitmap has no vector of its entries' values: convert it to another format"
                    .into(),
            )
        })
    }
}
