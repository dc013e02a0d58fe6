//! The input of a build, on the host or on the device.

use crate::matrix::device_dense::DeviceDense;
use crate::resident::ResidentDense;
use crate::runtime::{Job, Purpose};
use crate::{DenseMatrix, Error, Result, Scalar};

/// The rows, columns and values of some entries, as three lists of one length, for
/// [`Context::matrix_from_triplets`](crate::Context::matrix_from_triplets) and
/// [`Context::assembly_plan`](crate::Context::assembly_plan).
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
    pub(crate) fn resident(self, job: &Job) -> Result<[DeviceDense; 3]> {
        let lists = match self.0 {
            Lists::Host(rows, columns, values) => {
                [upload(job, rows)?, upload(job, columns)?, upload(job, values)?]
            }
            Lists::Device(rows, columns, values) => {
                let on_device = |list: &ResidentDense| list.on(&job.device).cloned();
                [
                    on_device(&rows.resident)?,
                    on_device(&columns.resident)?,
                    on_device(&values.resident)?,
                ]
            }
        };
        self.check_shapes().map(|()| lists)
    }

    /// Each triplet, for the host context.
    pub(crate) fn listed(self) -> Result<Box<dyn Iterator<Item = (u32, u32, T)> + 'a>> {
        fn shared<U: Scalar>(list: &DenseMatrix<U>) -> Result<impl Iterator<Item = U> + use<U>> {
            let values = list.resident.on_host()?.values.get::<U>()?;
            Ok((0..values.len()).map(move |place| values[place]))
        }
        let listed: Box<dyn Iterator<Item = _>> = match self.0 {
            Lists::Host(rows, columns, values) => Box::new(
                rows.iter().copied().zip(columns.iter().copied()).zip(values.iter().copied()),
            ),
            Lists::Device(rows, columns, values) => {
                Box::new(shared(rows)?.zip(shared(columns)?).zip(shared(values)?))
            }
        };
        self.check_shapes()?;
        Ok(Box::new(listed.map(|((row, column), value)| (row, column, value))))
    }

    fn check_shapes(self) -> Result<()> {
        let shapes = match self.0 {
            Lists::Host(rows, columns, values) => {
                [rows.len(), columns.len(), values.len()].map(|length| (length, 1))
            }
            Lists::Device(rows, columns, values) => [rows.shape(), columns.shape(), values.shape()],
        };
        let lists = ["list of rows", "list of columns", "list of values"].into_iter().zip(shapes);
        lists
            .into_iter()
            .try_for_each(|(what, shape)| Error::check_shape(what, shape, (shapes[0].0, 1)))
    }
}

fn upload<T: Scalar>(job: &Job, list: &[T]) -> Result<DeviceDense> {
    job.device.check_scalar(T::KIND)?;
    let length = Error::check_index("the number of triplets", list.len() as u64)?;
    job.device.check_binding(
        "the size in bytes of a list of triplets",
        T::KIND.bytes() * u64::from(length),
    )?;
    let vector = DeviceDense::allocate(job, T::KIND, (length, 1), Purpose::Operand)?;
    job.device.write_values(&vector.values, list)?;
    Ok(vector)
}
