//! The product row by row, whole or through a sieve.

use std::ops::Range;

use super::Method;
use super::part::Part;
use super::product::{self, Counted};
use crate::host::HostMatrix;
use crate::matrix::device_csr::DeviceCsr;
use crate::matrix::device_matrix::Rows;
use crate::ops::matmul::sieve::Sieve;
use crate::ops::upload::upload_rows;
use crate::primitives::convert::onto_stored_rows;
use crate::primitives::stack::Stack;
use crate::runtime::{Job, Purpose, Runs};
use crate::watch::Stage;
use crate::{Error, Result, Semiring};

/// A left operand on the device in some form, or on the host.
#[derive(Clone)]
pub(super) enum Left<OnDevice = DeviceCsr> {
    Device(OnDevice),
    Host(HostMatrix),
}

/// Sparse operands that fit together and are transposed already.
pub(super) struct ByRows {
    pub left: Left,
    /// Hypersparse only with a left operand on the host, whose columns still name its rows.
    pub right: Rows,
    pub semiring: Semiring,
    pub method: Method,
}

impl ByRows {
    pub(super) async fn count(&self, job: &mut Job, rows: Range<u32>) -> Result<Counted> {
        let (a, rows) = match &self.left {
            Left::Device(a) => (a.clone(), rows),
            Left::Host(matrix) => {
                let run = upload_rows(job, matrix, rows)?;
                (onto_stored_rows(job, &run, &self.right).await?, 0..run.rows)
            }
        };
        let part = Part::new(a, rows, self.right.csr.clone(), self.semiring.clone());
        product::count(job, part, self.method).await
    }

    /// What the sieve leaves of these rows, finished, and their count of products. The unsieved rows
    /// exist only a run at a time, in bounded scratch.
    pub(super) async fn sieved(
        &self,
        job: &mut Job,
        sieve: &Sieve,
        rows: Range<u32>,
    ) -> Result<(DeviceCsr, u64)> {
        // Under a complemented mask alone, they are no more than the result and the mask together.
        let may_shrink = sieve.pruning.is_by_value()
            || sieve.mask.as_ref().is_some_and(|mask| !mask.is_complement);
        let bytes = if may_shrink { job.device.tuning.pruning.run_bytes } else { u64::MAX };
        let kind = self.right.csr.kind;
        let mut stack = Stack::new(kind, (rows.end - rows.start, self.right.csr.cols));
        let (mut runs, mut products) = (Runs::of(rows.start as usize..rows.end as usize), 0);
        let stage = Stage::begin("multiplying", rows.len() as u64);
        while let Some(run) = runs.next_rows() {
            let count = u64::from(run.end - run.start);
            // The rows and what passes the sieve's first stage are held together.
            let room = job.room().map_or(u64::MAX, |room| room / 3);
            let most = bytes.min(room).min(job.device.info.max_binding_bytes) / (4 + kind.bytes());
            let fitting =
                |entries: u64| (count * most / (entries + entries / 8 + 1)).min(8 * count);
            let outcome = match self.count(job, run.clone()).await {
                Ok(counted) if counted.entries.total > most && count > 1 => {
                    runs.aim_for(
                        counted.rows_within(most).unwrap_or(fitting(counted.entries.total)),
                    );
                    continue;
                }
                Ok(counted) => {
                    async {
                        let (entries, products) = (counted.entries.total, counted.products);
                        let whole = counted.fill(job, Purpose::Scratch).await?;
                        let left =
                            sieve.apply(job, whole, run.start, stack.purpose(count as u32)).await?;
                        Ok::<_, Error>((left, entries, products))
                    }
                    .await
                }
                Err(error) => Err(error),
            };
            match runs.settle(outcome)? {
                Some((left, entries, run_products)) => {
                    stack.push(job, left)?;
                    stage.advance(count)?;
                    products += run_products;
                    runs.aim_for(fitting(entries));
                }
                None => job.finish().await?,
            }
        }
        Ok((stack.finish(job).await?, products))
    }
}
