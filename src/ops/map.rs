//! Gives each value a new one by a formula.

use super::plan::check_output;
use crate::host::HostMatrix;
use crate::primitives::formula::{map_into, mapped};
use crate::reference::entrywise;
use crate::resident::Resident;
use crate::runtime::{Job, Purpose};
use crate::value::expression::checked_with;
use crate::value::{Erase, by_kind};
use crate::{Expression, IntoExpression, Matrix, Pending, Result, Step, Value, ValueType};

impl<T: ValueType> Matrix<T> {
    /// The same pattern and format, with `op` of each value `a` and the scalar `b`, which may be
    /// `None` if `op` does not use it. It may also use the entry's `row` and `column`.
    ///
    /// Each new text of `op` compiles a kernel and a new `b` does not, so a number that changes
    /// belongs in `b`.
    ///
    /// ```
    /// use wgsparse::{Context, Csr};
    ///
    /// let gpu = Context::open().wait()?;
    /// let a = gpu.upload(&Csr::from_triplets(1, 3, [(0, 0, -2), (0, 2, 5)])?)?;
    /// let sizes = a.map("abs(a)", None).wait()?;
    /// assert_eq!(sizes.map("a * b + 1", 10).wait()?.download().wait()?.values(), [21, 51]);
    /// # Ok::<(), wgsparse::Error>(())
    /// ```
    #[doc(alias = "apply")]
    pub fn map(&self, op: impl IntoExpression, b: impl Into<Option<T>>) -> Pending<'_, Matrix<T>> {
        let formula = checked_with(op, b.into(), self.kind(), self.shape());
        Pending::new(async {
            let (op, b) = formula?;
            match self.resident.clone() {
                Resident::Host(a) => Matrix::from_host(move || on_host(&a, &op, b)).await,
                Resident::Device(device, a) => {
                    let job = &mut Job::new(&device);
                    let mapped = mapped(job, &a, &op, b, Purpose::Result)?;
                    job.finish().await?;
                    Ok(Matrix::new(&device, mapped))
                }
            }
        })
    }

    /// A [`Step`] that writes the values of that [`map`](Matrix::map) to `c`, which has this matrix's format and
    /// pattern and values of its own, as the result of any `map` does.
    pub fn map_step(
        &self,
        op: impl IntoExpression,
        b: impl Into<Option<T>>,
        c: &mut Self,
    ) -> Pending<'_, Step> {
        let (formula, c) = (checked_with(op, b.into(), self.kind(), self.shape()), c.clone());
        Pending::new(async move {
            let (op, b) = formula?;
            check_output(self, &c).await?;
            match self.resident.with(&c.resident)? {
                Resident::Host((a, c)) => Ok(Step::on_host(move || {
                    on_host(&a, &op, b).map(|new| c.values.assign(&new.values))
                })),
                Resident::Device(device, (a, c)) => {
                    let mut job = Job::new(&device);
                    map_into(&mut job, &a, &op, b, &c.values())?;
                    Step::of_job(job).await
                }
            }
        })
    }
}

pub(super) fn on_host(a: &HostMatrix, op: &Expression, b: Value) -> Result<HostMatrix> {
    by_kind!(a.kind(), T => {
        let c = entrywise::mapped(&a.stored_rows::<T>()?, op, T::from_value(b), |row| a.row_number(row))?;
        Ok(a.with_values(HostMatrix::from(&c).values))
    })
}
