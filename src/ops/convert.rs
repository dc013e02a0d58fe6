//! Conversions between the formats, and downloads from any of them.

use crate::host::{HostDense, HostMatrix};
use crate::io::AnyMatrix;
use crate::matrix::device_dense::DeviceDense;
use crate::matrix::device_matrix::{Cells, DeviceMatrix};
use crate::pending::on_host;
use crate::primitives::convert::{cells, fill, hypersparse, scatter, sparse};
use crate::resident::Resident;
use crate::runtime::{Job, Purpose, download};
use crate::value::{Erase, by_kind};
use crate::{
    Csr, Dense, DenseMatrix, Format, Hypersparse, Matrix, Pending, Result, Scalar, Value, ValueType,
};

impl<T: ValueType> Matrix<T> {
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
            let (device, a) = match self.resident.clone() {
                _ if format == self.format() => return Ok(self.clone()),
                Resident::Host(a) => return Matrix::from_host(move || a.to_format(format)).await,
                Resident::Device(device, a) => (device, a),
            };
            let job = &mut Job::new(&device);
            let converted = match format {
                Format::Sparse => sparse(job, &a).await?.into(),
                Format::Hypersparse => hypersparse::from_any(job, &a).await?.into(),
                Format::Bitmap | Format::Full => {
                    Cells::check(&device, a.kind(), a.shape())?;
                    let a = sparse(job, &a).await?;
                    DeviceMatrix::Cells(cells::from_sparse(job, &a, format == Format::Bitmap)?)
                }
            };
            job.finish().await?;
            Ok(Matrix::new(&device, converted))
        })
    }

    /// A dense copy, with `absent` in the cells that have no entry.
    pub fn to_dense(&self, absent: T) -> Pending<'_, DenseMatrix<T>> {
        Pending::new(async move {
            let absent = absent.to_value().check("value for absent entries", self.kind())?;
            let (device, a) = match self.resident.clone() {
                Resident::Host(a) => {
                    return DenseMatrix::from_host(move || spread(&a, absent)).await;
                }
                Resident::Device(device, a) => (device, a),
            };
            let job = &mut Job::new(&device);
            let dense = DeviceDense::allocate(job, a.kind(), a.shape(), Purpose::Result)?;
            let a = sparse(job, &a).await?;
            fill(job, &dense, absent)?;
            scatter(job, &a, 0..a.rows, &dense, false)?;
            job.finish().await?;
            Ok(DenseMatrix::new(&device, dense))
        })
    }
}

fn spread(a: &HostMatrix, absent: Value) -> Result<HostDense> {
    by_kind!(a.kind(), T => {
        let (stored, (rows, cols)) = (a.stored_rows::<T>()?, a.shape());
        let mut dense = Dense::filled(rows, cols, T::from_value(absent))?;
        dense.for_each_row(|row, cells| {
            let (columns, values) = a.stored_row(row as u32).map_or((&[][..], &[][..]), |row| stored.entries(row));
            columns.iter().zip(values).for_each(|(&column, &value)| cells[column as usize] = value);
        });
        Ok((&dense).into())
    })
}

impl<T: Scalar> Matrix<T> {
    /// Copies the matrix to the host, where it takes 4 bytes a row whatever its format.
    pub fn download(&self) -> Pending<'_, Csr<T>> {
        Pending::new(async {
            let (device, a) = match self.resident.clone() {
                Resident::Host(a) => return on_host(move || a.download()).await,
                Resident::Device(device, a) => (device, a),
            };
            let job = &mut Job::new(&device);
            let a = sparse(job, &a).await?;
            if self.format() != Format::Sparse {
                job.finish().await?;
            }
            a.download(&device).await
        })
    }

    /// [`Matrix::download_hypersparse`] if the matrix is hypersparse, and else [`Matrix::download`].
    pub fn download_any(&self) -> Pending<'_, AnyMatrix<T>> {
        Pending::new(async {
            match self.format() == Format::Hypersparse {
                true => self.download_hypersparse().await.map(AnyMatrix::Hypersparse),
                false => self.download().await.map(AnyMatrix::Sparse),
            }
        })
    }

    /// Copies to the host only the rows that have entries.
    pub fn download_hypersparse(&self) -> Pending<'_, Hypersparse<T>> {
        Pending::new(async {
            let (device, a) = match self.resident.clone() {
                Resident::Host(a) => return on_host(move || a.download_hypersparse()).await,
                Resident::Device(device, a) => (device, a),
            };
            let job = &mut Job::new(&device);
            let a = hypersparse::from_any(job, &a).await?;
            job.finish().await?;
            let numbers = match a.row_numbers() {
                Some(numbers) => download(&device, numbers, 0, a.csr.rows).await?,
                None => (0..a.csr.rows).collect(),
            };
            Ok(Hypersparse::from_valid_parts(self.rows(), numbers, a.csr.download(&device).await?))
        })
    }
}

impl<T: ValueType> DenseMatrix<T> {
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
            match self.resident.clone() {
                Resident::Host(x) => Matrix::from_host(move || x.to_matrix()).await,
                Resident::Device(device, x) => {
                    let job = &mut Job::new(&device);
                    let full = cells::from_dense(job, &x)?;
                    job.finish().await?;
                    Ok(Matrix::new(&device, DeviceMatrix::Cells(full)))
                }
            }
        })
    }
}
