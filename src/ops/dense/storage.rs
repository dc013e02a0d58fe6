//! Makes dense matrices, and overwrites them from the host.

use crate::host::HostDense;
use crate::matrix::device_dense::DeviceDense;
use crate::primitives::cast::copy_cells;
use crate::resident::Resident;
use crate::runtime::{Job, Purpose};
use crate::value::{Element, by_kind};
use crate::{Context, Csr, Dense, DenseMatrix, Error, Pending, Result, Scalar, ScalarKind, Value};

impl Context {
    /// A dense matrix of zeros.
    ///
    /// ```
    /// use wgsparse::{Context, Dense};
    ///
    /// let mut x = Context::open().wait()?.zeros::<f32>(2, 1).wait()?;
    /// assert_eq!(x.download().wait()?.values(), [0.0, 0.0]);
    /// x.write(&Dense::new(2, 1, vec![3.0, 4.0])?).wait()?;
    /// assert_eq!(x.norms().wait()?.download().wait()?.values(), [5.0]);
    /// # Ok::<(), wgsparse::Error>(())
    /// ```
    pub fn zeros<T: Scalar>(&self, rows: usize, cols: usize) -> Pending<'_, DenseMatrix<T>> {
        Pending::new(self.zeros_in(T::KIND, (rows, cols)))
    }

    pub(crate) async fn zeros_in<T>(
        &self,
        kind: ScalarKind,
        shape: (usize, usize),
    ) -> Result<DenseMatrix<T>> {
        let room = self.room_for(kind, shape).await?.resident;
        if let Resident::Device(device, x) = &room {
            let job = &mut Job::new(device);
            job.clear_words(&x.values, x.rows * x.stride * (kind.bytes() as u32 / 4));
            job.finish().await?;
        }
        Ok(DenseMatrix::of(room))
    }

    /// A dense matrix, which on a device the caller must fill before anything reads it.
    pub(crate) async fn room_for(
        &self,
        kind: ScalarKind,
        (rows, cols): (usize, usize),
    ) -> Result<DenseMatrix<Value>> {
        Csr::<bool>::check_shape(rows as u64, cols as u64)?;
        let Resident::Device(device, ()) = &self.engine else {
            let zeros =
                move || by_kind!(kind, U => Ok((&Dense::filled(rows, cols, U::ZERO)?).into()));
            return DenseMatrix::from_host(zeros).await;
        };
        device.check_scalar(kind)?;
        let shape = (rows as u32, cols as u32);
        Ok(DenseMatrix::new(
            device,
            DeviceDense::allocate(&Job::new(device), kind, shape, Purpose::Result)?,
        ))
    }
}

impl<T: Scalar> DenseMatrix<T> {
    /// Overwrites the cells with those of a matrix of the same shape on the host. Every clone and
    /// [`Step`](crate::Step) sees them from the next submit on.
    ///
    /// It waits for the device only if the matrix lies in a caller's buffer, with gaps, at an offset
    /// where no binding can start, or without the usage `COPY_DST`.
    pub fn write<'a>(&'a mut self, source: &'a Dense<T>) -> Pending<'a, ()> {
        Pending::new(async move {
            Error::check_shape("source", source.shape(), self.shape())?;
            match &self.resident {
                Resident::Host(x) => x.values.assign(&HostDense::from(source).values),
                Resident::Device(device, x) if x.owns_its_span() => {
                    x.write_whole(device, source)?
                }
                Resident::Device(device, x) => {
                    let job = &mut Job::new(device);
                    let uploaded = DeviceDense::upload(job, source)?;
                    copy_cells(job, &uploaded, x)?;
                    job.finish().await?;
                }
            }
            Ok(())
        })
    }
}
