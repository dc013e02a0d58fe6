//! Merges the products with two blocks of a right operand's columns.

use super::options::Options;
use super::sieve::Sieve;
use crate::ops::combine::{Located, union};
use crate::primitives::convert;
use crate::pruning::Pruning;
use crate::resident::Resident;
use crate::runtime::{Job, Purpose};
use crate::{Error, Matrix, Report, Result};

impl<T> Matrix<T> {
    /// The entries of this result and of one that has none in the same columns; under a top-k, the best
    /// of each row. Only a device has blocks.
    pub(crate) async fn merged(
        &self,
        other: &Self,
        options: &Options,
        report: &mut Report,
    ) -> Result<Self> {
        let Resident::Device(device, (a, b)) = self.resident.with(&other.resident)? else {
            return Err(Error::Unsupported("the host multiplies by a whole operand".into()));
        };
        let job = &mut Job::with(&device, options.cap, options.is_timed);
        let (a, b) = (convert::rows(job, &a).await?, convert::rows(job, &b).await?);
        let located = Located::new(job, &a, &b)?;
        let mut both = union(job, located, &b).await?;
        if let top_k @ Some(_) = options.pruning.top_k {
            let pruning = Pruning { top_k, ..Pruning::default() };
            let keeps_least = options.semiring.keeps_least();
            let sieve = Sieve { pruning, keeps_least, mask: None, row_numbers: None };
            both.csr = sieve.apply(job, both.csr, 0, Purpose::Result).await?;
        }
        report.append(job.take_report());
        Ok(Self::new(&device, both))
    }
}
