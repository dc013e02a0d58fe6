//! Keeps some entries, by their place or by their value.

use crate::backend::{Kernel, Variant, source};
use crate::host::HostMatrix;
use crate::matrix::device_matrix::Rows;
use crate::matrix::roles::{A, ROW_NUMBER};
use crate::primitives::compact::compact;
use crate::primitives::formula::passing;
use crate::primitives::kept::{self, KEPT};
use crate::primitives::{LANES, convert};
use crate::reference::entrywise;
use crate::resident::Resident;
use crate::runtime::{Arguments, Job, Purpose};
use crate::value::expression::checked_with;
use crate::value::{Erase, by_kind};
use crate::{IntoExpression, Matrix, Pending, Result, Select, ValueType};

static BY_PLACE: Kernel = Kernel {
    name: "select_places",
    parameters: &[&[A.columns, "below_diagonal", "on_diagonal", "above_diagonal"]],
    bindings: &[],
    constants: &[],
    sources: &[KEPT, ROW_NUMBER, source!("select/places")],
};

impl<T: ValueType> Matrix<T> {
    /// The entries in a triangle, on the diagonal or off it. The result is hypersparse if this
    /// matrix is, and else sparse.
    ///
    /// ```
    /// use wgsparse::{Context, Csr, Select};
    ///
    /// let gpu = Context::open().wait()?;
    /// let a = gpu.upload(&Csr::from_triplets(2, 2, [(0, 0, 1), (0, 1, 2), (1, 0, 3)])?)?;
    /// assert_eq!(a.select(Select::Lower).wait()?.download().wait()?.values(), [1, 3]);
    /// assert_eq!(a.select_values("a >= b", 2).wait()?.download().wait()?.values(), [2, 3]);
    /// # Ok::<(), wgsparse::Error>(())
    /// ```
    #[doc(alias = "tril", alias = "triu")]
    pub fn select(&self, part: Select) -> Pending<'_, Matrix<T>> {
        Pending::new(async move {
            let (device, a) = match self.resident.clone() {
                Resident::Host(a) => return Matrix::from_host(move || on_host(&a, part)).await,
                Resident::Device(device, a) => (device, a),
            };
            let job = &mut Job::new(&device);
            let a = convert::rows(job, &a).await?;
            let arguments = (a.arguments().word("below_diagonal", part.keeps(1, 0).into()))
                .word("on_diagonal", part.keeps(0, 0).into())
                .word("above_diagonal", part.keeps(0, 1).into());
            let selected = select_by(job, &a, &Variant::new(&BY_PLACE, LANES), arguments).await?;
            Ok(Matrix::new(&device, selected))
        })
    }

    /// The entries for whose value `a` the `test` is not zero, in the format that
    /// [`Matrix::select`] gives. `b`, such as a threshold, `row` and `column` are as in [`Matrix::map`].
    #[doc(alias = "filter")]
    pub fn select_values(
        &self,
        test: impl IntoExpression,
        b: impl Into<Option<T>>,
    ) -> Pending<'_, Matrix<T>> {
        let formula = checked_with(test, b.into(), self.kind(), self.shape());
        Pending::new(async {
            let (test, b) = formula?;
            match self.resident.clone() {
                Resident::Host(a) => Matrix::from_host(move || by_kind!(a.kind(), U => {
                    let c = entrywise::passing(&a.stored_rows::<U>()?, &test, U::from_value(b), |row| a.row_number(row))?;
                    Ok(a.with_rows(&c))
                })).await,
                Resident::Device(device, a) => {
                    let job = &mut Job::new(&device);
                    let a = convert::rows(job, &a).await?;
                    let bits = passing(job, &a, &test, b)?;
                    let passed = compact(job, &a.csr, &bits, Purpose::Result).await?;
                    Ok(Matrix::new(&device, a.with(passed)))
                }
            }
        })
    }
}

fn on_host(a: &HostMatrix, part: Select) -> Result<HostMatrix> {
    by_kind!(a.kind(), T => {
        let c = a.stored_rows::<T>()?.filter(|row, column, _| part.keeps(a.row_number(row), column))?;
        Ok(a.with_rows(&c))
    })
}

/// The entries that a kernel with a lane an entry keeps, finished.
pub(super) async fn select_by(
    job: &mut Job,
    a: &Rows,
    variant: &Variant,
    arguments: Arguments,
) -> Result<Rows> {
    let bits = kept::none(job, a.csr.nnz, Purpose::Scratch)?;
    job.launch_lanes(variant, a.csr.nnz, &arguments.buffer("kept", &bits))?;
    Ok(a.with(compact(job, &a.csr, &bits, Purpose::Result).await?))
}

#[cfg(test)]
pub(super) fn variants() -> Vec<Variant> {
    vec![Variant::new(&BY_PLACE, LANES)]
}
