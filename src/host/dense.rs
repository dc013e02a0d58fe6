//! A dense matrix of any scalar on the host.

use super::{HostMatrix, HostValues};
use crate::allocate::try_with_capacity;
use crate::matrix::Pattern;
use crate::{Csr, Dense, Format, Result, Scalar};

#[derive(Clone)]
pub(crate) struct HostDense {
    pub shape: (usize, usize),
    /// Row after row.
    pub values: HostValues,
}

impl HostDense {
    pub(crate) fn typed<T: Scalar>(&self) -> Result<Dense<T>> {
        Ok(Dense::from_shared(self.shape, self.values.get()?))
    }

    /// The matrix in which every cell is an entry.
    pub(crate) fn to_matrix(&self) -> Result<HostMatrix> {
        let (rows, cols) = self.shape;
        let mut columns = try_with_capacity(Csr::<bool>::check_nnz(rows as u64 * cols as u64)?)?;
        let mut row_offsets = try_with_capacity(rows + 1)?;
        row_offsets.extend((0..=rows).map(|row| (row * cols) as u32));
        (0..rows).for_each(|_| columns.extend(0..cols as u32));
        let pattern = Pattern { cols, row_offsets: row_offsets.into(), columns: columns.into() };
        Ok(HostMatrix {
            format: Format::Full,
            ..HostMatrix::sparse(pattern, self.values.snapshot())
        })
    }
}

impl<T: Scalar> From<&Dense<T>> for HostDense {
    fn from(matrix: &Dense<T>) -> Self {
        Self { shape: matrix.shape(), values: HostValues::new(matrix.shared_values().clone()) }
    }
}
