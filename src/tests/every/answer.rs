//! The results of all operations as one type.

use crate::io::AnyMatrix;
use crate::{Csr, Dense, DenseMatrix, Matrix, Result};

/// A result on the host or on a device, which can be a sparse matrix on the host.
pub trait Answer {
    fn answer(self) -> Result<Csr<f32>>;
}

impl<A: Answer> Answer for Result<A> {
    fn answer(self) -> Result<Csr<f32>> {
        self?.answer()
    }
}

impl Answer for Csr<f32> {
    fn answer(self) -> Result<Csr<f32>> {
        Ok(self)
    }
}

impl Answer for Dense<f32> {
    fn answer(self) -> Result<Csr<f32>> {
        AnyMatrix::Dense(self).into_csr()
    }
}

impl Answer for Matrix<f32> {
    fn answer(self) -> Result<Csr<f32>> {
        self.download().wait()
    }
}

impl Answer for DenseMatrix<f32> {
    fn answer(self) -> Result<Csr<f32>> {
        self.download().wait().answer()
    }
}

impl Answer for Vec<Option<f32>> {
    fn answer(self) -> Result<Csr<f32>> {
        let entries = self.iter().zip(0..).filter_map(|(value, row)| Some((row, 0, (*value)?)));
        Csr::from_triplets(self.len(), 1, entries)
    }
}

impl Answer for Option<f32> {
    fn answer(self) -> Result<Csr<f32>> {
        vec![self].answer()
    }
}

impl Answer for u64 {
    fn answer(self) -> Result<Csr<f32>> {
        Some(self as f32).answer()
    }
}

/// The panels that `next` gives, one below the other. A call that fails is made once more.
pub fn stacked<A: Answer>(
    cols: usize,
    mut next: impl FnMut() -> Result<Option<A>>,
) -> Result<Csr<f32>> {
    let (mut rows, mut entries) = (0, Vec::new());
    while let Some(panel) = next().or_else(|_| next())? {
        let panel = panel.answer()?;
        entries.extend(panel.triplets().map(|(row, column, value)| (rows + row, column, value)));
        rows += panel.rows() as u32;
    }
    Csr::from_triplets(rows as usize, cols, entries)
}
