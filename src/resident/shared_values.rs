//! A matrix's values as a dense vector in the same memory, and the reverse.

use super::Resident;
use crate::host::HostDense;
use crate::{DenseMatrix, Error, Format, Matrix, Result, ValueType};

impl<T: ValueType> Matrix<T> {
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
        self.check_has_values()?;
        Ok(DenseMatrix::of(match &self.resident {
            Resident::Host(a) => {
                Resident::Host(HostDense { shape: (self.nnz(), 1), values: a.values.clone() })
            }
            Resident::Device(device, a) => Resident::Device(device.clone(), a.values()),
        }))
    }

    /// A matrix that shares this one's pattern, and the memory of a vector with a value for each
    /// entry. Nothing is copied, so later writes to the vector change the matrix.
    ///
    /// A vector in a caller's buffer must have no gaps, and start at a multiple of the device's
    /// `min_storage_buffer_offset_alignment`, as 256 always is. [Copy](DenseMatrix::copy_step) any
    /// other into [`Matrix::values`]. A bitmap is refused as it is there.
    pub fn with_values<U: ValueType>(&self, values: &DenseMatrix<U>) -> Result<Matrix<U>> {
        let both = self.resident.with(&values.resident)?;
        self.check_has_values()?;
        Error::check_shape("vector of values", values.shape(), (self.nnz(), 1))?;
        match both {
            Resident::Host((a, x)) => Ok(Matrix::of(Resident::Host(a.with_values(x.values)))),
            Resident::Device(device, (a, x)) if x.first == 0 && x.stride == 1 => {
                Ok(Matrix::new(&device, a.with_values(x)))
            }
            Resident::Device(..) => Err(Error::InvalidArgument(
                "values with gaps, or at an offset where no binding can start, cannot be shared: \
                 copy them into the matrix's own"
                    .into(),
            )),
        }
    }

    fn check_has_values(&self) -> Result<()> {
        if self.format() != Format::Bitmap {
            return Ok(());
        }
        Err(Error::InvalidArgument(
            "a bitmap has no vector of its entries' values: convert it to another format".into(),
        ))
    }
}
