//! A matrix's diagonal as a vector.

use crate::backend::{Binding, Item, Kernel, Variant, source};
use crate::host::HostDense;
use crate::matrix::roles::{A, Y};
use crate::primitives::{INTEGERS, LANES, convert};
use crate::resident::Resident;
use crate::runtime::Job;
use crate::value::by_kind;
use crate::{DenseMatrix, Error, Matrix, Pending, ScalarKind, Step, ValueType, reference};

static EXTRACT: Kernel = Kernel {
    name: "diagonal_extract",
    parameters: &[&Y.parameters(), &[A.columns, "rows"]],
    bindings: &[&A.read(), &[Binding::write(Y.values, Item::Value)]],
    constants: &[],
    sources: &[INTEGERS, source!("diagonal/extract")],
};

fn variant(kind: ScalarKind) -> Variant {
    Variant::new(&EXTRACT, LANES).scalar(kind)
}

impl<T: ValueType> Matrix<T> {
    /// The diagonal as a vector, with a zero where it has no entry.
    ///
    /// ```
    /// use wgsparse::{Context, Csr};
    ///
    /// let a = Context::open().wait()?.upload(&Csr::from_triplets(2, 3, [(0, 1, 4), (1, 1, 5)])?)?;
    /// assert_eq!(a.diagonal().wait()?.download().wait()?.values(), [0, 5]);
    /// # Ok::<(), wgsparse::Error>(())
    /// ```
    pub fn diagonal(&self) -> Pending<'_, DenseMatrix<T>> {
        Pending::new(async {
            let (context, length) = (self.resident.context(), self.rows().min(self.cols()));
            let mut y = DenseMatrix::of(context.room_for(self.kind(), (length, 1)).await?.resident);
            let step = self.diagonal_step(&mut y).await?;
            context.run([&step]).await.map(|()| y)
        })
    }

    /// A [`Step`] that writes the [`diagonal`](Matrix::diagonal) to `y`.
    pub fn diagonal_step(&self, y: &mut DenseMatrix<T>) -> Pending<'_, Step> {
        let y = y.clone();
        Pending::new(async move {
            let both = self.resident.with(&y.resident)?;
            Error::check_scalar("output", y.kind(), self.kind())?;
            Error::check_shape("output", y.shape(), (self.rows().min(self.cols()), 1))?;
            match both {
                Resident::Host((a, y)) => {
                    y.values.check_apart([&a.values])?;
                    let a = a.to_sparse()?;
                    Ok(Step::on_host(move || {
                        let diagonal: HostDense = by_kind!(a.kind(), U => (&reference::diagonal(&a.stored_rows::<U>()?)?).into());
                        y.values.assign(&diagonal.values);
                        Ok(())
                    }))
                }
                Resident::Device(device, (a, y)) => {
                    let mut job = Job::new(&device);
                    let a = convert::sparse_view(&mut job, &a).await?;
                    let arguments = y.bind(&Y, a.arguments()).word("rows", y.rows);
                    job.launch_lanes(&variant(a.kind), y.rows, &arguments)?;
                    Step::of_job(job)
                }
            }
        })
    }
}

#[cfg(test)]
pub(super) fn variants(kind: ScalarKind) -> Vec<Variant> {
    vec![variant(kind)]
}
