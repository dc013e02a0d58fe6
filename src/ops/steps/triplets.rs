//! The input of a build, on the host or on the device.

use crate::matrix::dense_storage::DenseStorage;
use crate::runtime::{Job, Purpose};
use crate::{DenseMatrix, Error, Result, Scalar};

/// The rows, columns and values of some entries, as three lists of one length, for
/// [`Context::matrix_from_triplets`](crate::Context::matrix_from_triplets).
#[derive(Clone, Copy, Debug)]
pub struct Triplets<'a, T>(Lists<'a, T>);

#[derive(Clone, Copy, Debug)]
enum Lists<'a, T> {
    Host(&'a [u32], &'a [u32], &'a [T]),
    Device(&'a DenseMatrix<u32>, &'a DenseMatrix<u32>, &'a DenseMatrix<T>),
}

impl<'a, T: Scalar> Triplets<'a, T> {
    /// Slices, which the build uploads as they are.
    pub fn on_host(rows: &'a [u32], columns: &'a [u32], values: &'a [T]) -> Self {
        Self(Lists::Host(rows, columns, values))
    }

    /// Dense vectors, each of one column.
    pub fn on_device(
        rows: &'a DenseMatrix<u32>,
        columns: &'a DenseMatrix<u32>,
        values: &'a DenseMatrix<T>,
    ) -> Self {
        Self(Lists::Device(rows, columns, values))
    }

    /// The three lists on the job's device, as vectors of one length.
    pub(super) fn resident(self, job: &Job) -> Result<[DenseStorage; 3]> {
        let lists = match self.0 {
            Lists::Host(rows, columns, values) => {
                [upload(job, rows)?, upload(job, columns)?, upload(job, values)?]
            }
            Lists::Device(rows, columns, values) => {
                for device in [&rows.device, &columns.device, &values.device] {
                    job.device.check_same(device)?;
                }
                [&rows.storage, &columns.storage, &values.storage].map(Clone::clone)
            }
        };
        let wanted = (lists[0].rows as usize, 1);
        for (what, list) in ["list of rows", "list of columns", "list of values"].iter().zip(&lists)
        {
            Error::check_shape(what, (list.rows as usize, list.cols as usize), wanted)?;
        }
        Ok(lists)
    }
}

fn upload<T: Scalar>(job: &Job, list: &[T]) -> Result<DenseStorage> {
    job.device.check_scalar(T::KIND)?;
    let length = Error::check_index("the number of triplets", list.len() as u64)?;
    job.device.check_binding(
        "the size in bytes of a list of triplets",
        T::KIND.bytes() * u64::from(length),
    )?;
    let vector = DenseStorage::allocate(job, T::KIND, (length, 1), Purpose::Operand)?;
    job.device.write_values(&vector.values, list)?;
    Ok(vector)
}
