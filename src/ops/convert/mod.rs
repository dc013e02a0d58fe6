//! Conversions between the formats, and downloads from any of them.

mod cells;
mod directory;
mod hypersparse;
mod keys;

pub(crate) use cells::{fill, scatter, scatter_with};
pub(crate) use directory::{Keys, Slots, onto_stored_rows};
pub(crate) use hypersparse::copy_entries;
pub(crate) use keys::{of_keys, rows_of_keys, sparse_of_keys};

use crate::matrix::dense_storage::DenseStorage;
use crate::matrix::storage::Storage;
use crate::matrix::stored::{Cells, Rows, Stored};
use crate::ops::origins::{gather, numbered};
use crate::runtime::{Job, Purpose, download};
use crate::{Csr, DenseMatrix, Format, Hypersparse, Matrix, Pending, Result, Scalar};

/// The matrix as it is if it is sparse or hypersparse, else a sparse copy.
pub(crate) async fn rows(job: &mut Job, matrix: &Stored) -> Result<Rows> {
    match matrix {
        Stored::Rows(rows) => Ok(rows.clone()),
        Stored::Cells(cells) => Ok(cells::to_sparse(job, cells).await?.into()),
    }
}

/// The matrix as it is if it is sparse, else a sparse copy.
pub(crate) async fn sparse(job: &mut Job, matrix: &Stored) -> Result<Storage> {
    match rows(job, matrix).await? {
        Rows { stored, numbering: None } => Ok(stored),
        Rows { stored, numbering: Some(numbering) } => {
            hypersparse::to_sparse(job, &stored, &numbering)
        }
    }
}

/// [`sparse`] for a step, which has to see the matrix's values change. The pattern is finished, and
/// all that stays in the job is the gather of a bitmap's values.
pub(crate) async fn sparse_view(job: &mut Job, matrix: &Stored) -> Result<Storage> {
    let own = matrix.entry_values();
    let source = if own.is_some() { matrix.clone() } else { numbered(job, matrix)? };
    let a = sparse(job, &source).await?;
    job.flush().await?;
    let DenseStorage { kind, values, .. } = match own {
        Some(own) => own,
        None => gather(job, &matrix.values(), (&a.values, a.nnz), Purpose::Operand)?,
    };
    Ok(Storage { kind, values, ..a })
}

impl<T: Scalar> Matrix<T> {
    /// The same entries in another format; in its own, a clone that shares them. [`Format::Full`] needs every cell
    /// to be an entry, which [`Matrix::to_dense`] does not.
    ///
    /// ```
    /// use wgsparse::{Context, Csr, Format};
    ///
    /// let gpu = Context::open().wait()?;
    /// let host = Csr::from_triplets(2, 2, [(0, 1, 5.0f32)])?;
    /// let bitmap = gpu.upload(&host)?.to_format(Format::Bitmap).wait()?;
    /// assert_eq!(bitmap.download().wait()?, host);
    /// # Ok::<(), wgsparse::Error>(())
    /// ```
    pub fn to_format(&self, format: Format) -> Pending<'_, Matrix<T>> {
        Pending::new(async move {
            let job = &mut Job::new(&self.device);
            let converted = match format {
                _ if format == self.format() => return Ok(self.clone()),
                Format::Sparse => sparse(job, &self.stored).await?.into(),
                Format::Hypersparse => hypersparse::from_stored(job, &self.stored).await?.into(),
                Format::Bitmap | Format::Full => {
                    Cells::check(&self.device, T::KIND, self.stored.shape())?;
                    let a = sparse(job, &self.stored).await?;
                    Stored::Cells(cells::from_sparse(job, &a, format == Format::Bitmap)?)
                }
            };
            job.finish().await?;
            Ok(Matrix::new(&self.device, converted))
        })
    }

    /// A dense copy, with `absent` in the cells that have no entry.
    pub fn to_dense(&self, absent: T) -> Pending<'_, DenseMatrix<T>> {
        Pending::new(async move {
            let job = &mut Job::new(&self.device);
            let dense = DenseStorage::allocate(job, T::KIND, self.stored.shape(), Purpose::Result)?;
            let a = sparse(job, &self.stored).await?;
            fill(job, &dense, absent)?;
            scatter(job, &a, 0..a.rows, &dense, false)?;
            job.finish().await?;
            Ok(DenseMatrix::new(&self.device, dense))
        })
    }

    /// Copies the matrix to the host, where it takes 4 bytes a row whatever its format.
    pub fn download(&self) -> Pending<'_, Csr<T>> {
        Pending::new(async {
            let job = &mut Job::new(&self.device);
            let a = sparse(job, &self.stored).await?;
            if self.format() != Format::Sparse {
                job.finish().await?;
            }
            a.download(&self.device).await
        })
    }

    /// Copies to the host only the rows that have entries.
    pub fn download_hypersparse(&self) -> Pending<'_, Hypersparse<T>> {
        Pending::new(async {
            let job = &mut Job::new(&self.device);
            let a = hypersparse::from_stored(job, &self.stored).await?;
            job.finish().await?;
            let numbers = match a.row_numbers() {
                Some(numbers) => download(&self.device, numbers, 0, a.stored.rows).await?,
                None => (0..a.stored.rows).collect(),
            };
            Ok(Hypersparse::from_valid_parts(
                self.rows(),
                numbers,
                a.stored.download(&self.device).await?,
            ))
        })
    }
}

impl<T: Scalar> DenseMatrix<T> {
    /// A copy in [`Format::Full`], which can be an operand of a masked product.
    ///
    /// ```
    /// use wgsparse::{Context, Csr, Dense};
    ///
    /// let gpu = Context::open().wait()?;
    /// let u = gpu.upload_dense(&Dense::new(2, 2, vec![1.0f32, 2.0, 3.0, 4.0])?)?.to_matrix().wait()?;
    /// let samples = gpu.upload(&Csr::from_triplets(2, 2, [(0, 1, true)])?)?;
    /// let sddmm = u.matmul(u.t()).mask(&samples).wait()?;
    /// assert_eq!(sddmm.download().wait()?.values(), [11.0]);
    /// # Ok::<(), wgsparse::Error>(())
    /// ```
    pub fn to_matrix(&self) -> Pending<'_, Matrix<T>> {
        Pending::new(async {
            let job = &mut Job::new(&self.device);
            let full = cells::from_dense(job, &self.storage)?;
            job.finish().await?;
            Ok(Matrix::new(&self.device, Stored::Cells(full)))
        })
    }
}

#[cfg(test)]
pub(crate) fn variants(kind: crate::ScalarKind) -> Vec<crate::backend::Variant> {
    [cells::variants(kind), directory::variants(), hypersparse::variants(), keys::variants()]
        .concat()
}
