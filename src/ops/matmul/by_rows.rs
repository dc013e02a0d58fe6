//! The product row by row, whole or through a sieve.

use std::ops::Range;

use super::Method;
use super::part::Part;
use super::product::{self, Counted};
use crate::matrix::storage::Storage;
use crate::matrix::stored::Rows;
use crate::ops::convert::onto_stored_rows;
use crate::ops::sieve::Sieve;
use crate::ops::stack::Stack;
use crate::runtime::{Job, Purpose};
use crate::{Csr, Error, Result, Scalar, Semiring};

/// A left operand on the device in some form, or on the host.
pub(super) enum Left<'a, T, Resident = Storage> {
    Device(Resident),
    Host(&'a Csr<T>),
}

/// Sparse operands that fit together and are transposed already.
pub(super) struct ByRows<'a, T> {
    pub left: Left<'a, T>,
    /// Hypersparse only with a left operand on the host, whose columns still name its rows.
    pub right: Rows,
    pub semiring: Semiring,
    pub method: Method,
}

impl<T: Scalar> ByRows<'_, T> {
    pub(super) async fn count(&self, job: &mut Job, rows: Range<u32>) -> Result<Counted> {
        let (a, rows) = match &self.left {
            Left::Device(storage) => (storage.clone(), rows),
            Left::Host(matrix) => {
                let run = Storage::upload(job, matrix, rows)?;
                (onto_stored_rows(job, &run, &self.right).await?, 0..run.rows)
            }
        };
        let part = Part::new(a, rows, self.right.stored.clone(), self.semiring.clone());
        product::count(job, part, self.method).await
    }

    /// What the sieve leaves of these rows, finished, and their count of products. The unsieved rows
    /// exist only a run at a time, in bounded scratch.
    pub(super) async fn sieved(
        &self,
        job: &mut Job,
        sieve: &Sieve<T>,
        rows: Range<u32>,
    ) -> Result<(Storage, u64)> {
        // Under a complemented mask alone, they are no more than the result and the mask together.
        let may_shrink = sieve.pruning.is_by_value()
            || sieve.mask.as_ref().is_some_and(|mask| !mask.is_complement);
        let bytes = if may_shrink { job.device.tuning.pruning.scratch_bytes / 2 } else { u64::MAX };
        let mut stack = Stack::new(T::KIND, (rows.end - rows.start, self.right.stored.cols));
        let (mut run_rows, mut products) = (u32::MAX, 0);
        while let Some(run) = stack.next_run(rows.start, run_rows) {
            let count = run.end - run.start;
            let attempt = async {
                let counted = self.count(job, run.clone()).await?;
                // The rows and what passes the sieve's first stage are held together.
                let room = job
                    .room()
                    .map_or(u64::MAX, |room| room / 3)
                    .min(job.device.info.max_binding_bytes);
                let most = bytes.min(room) / (4 + T::KIND.bytes());
                let fitting = u64::from(count) * most
                    / (counted.entries.total + counted.entries.total / 8 + 1);
                run_rows = fitting.min(8 * u64::from(count)).min(u32::MAX.into()) as u32;
                if counted.entries.total > most && count > 1 {
                    return Ok::<_, Error>(None);
                }
                let run_products = counted.products;
                let whole = counted.fill(job, Purpose::Scratch).await?;
                Ok(Some((
                    sieve.apply(job, whole, run.start, stack.purpose(count)).await?,
                    run_products,
                )))
            };
            match attempt.await {
                Ok(Some((left, run_products))) => {
                    stack.push(job, left)?;
                    products += run_products;
                }
                Ok(None) => {}
                Err(error) if error.is_too_large() && count > 1 => {
                    job.finish().await?;
                    run_rows = count / 2;
                }
                Err(error) => return Err(error),
            }
        }
        Ok((stack.finish(job).await?, products))
    }
}
