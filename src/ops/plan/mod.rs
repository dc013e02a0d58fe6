//! What all plans share. A plan runs its operation once with the job's tape on, and a refill launches
//! that tape again with other values. The launches keep the plan's own patterns and task lists, so
//! all that they take from a later matrix is a buffer of values whose length has been checked.

mod pattern;
mod transpose;

use std::sync::Arc;

use pattern::Pattern;
#[cfg(test)]
pub(crate) use pattern::variants;
pub use transpose::TransposePlan;

use crate::matrix::stored::Stored;
use crate::runtime::{Device, Job, Replay};
use crate::{Matrix, Pending, Result, Step};

/// The work that makes an output's values from those of some operands.
pub(crate) struct Refill {
    device: Arc<Device>,
    /// Each operand's and then the output's, with its name in a message.
    patterns: Vec<(&'static str, Pattern)>,
    replay: Replay,
}

impl Refill {
    /// Finishes a job whose tape made the output from operands that share no values.
    pub(crate) async fn new(
        mut job: Job,
        operands: &[(&'static str, &Stored)],
        output: &Stored,
    ) -> Result<Self> {
        job.flush().await?;
        let all = || operands.iter().copied().chain([("output", output)]);
        Ok(Self {
            patterns: all().map(|(what, matrix)| (what, Pattern::of(matrix))).collect(),
            replay: Replay::new(
                job.tape,
                all().map(|(_, matrix)| matrix.values().values).collect(),
            ),
            device: job.device,
        })
    }

    /// The step for these operands, which are as many as were planned.
    pub(crate) fn step<T>(&self, operands: &[&Matrix<T>], output: &Matrix<T>) -> Pending<'_, Step> {
        let all = operands.iter().copied().chain([output]);
        let all: Vec<_> = all.map(|one| (one.device.clone(), one.stored.clone())).collect();
        let written = output.stored.values().values;
        Pending::new(async move {
            all.iter().try_for_each(|(device, _)| self.device.check_same(device))?;
            let values: Vec<_> = all.iter().map(|(_, matrix)| matrix.values().values).collect();
            self.device.check_apart(&values[..values.len() - 1], &written)?;
            let mut job = Job::new(&self.device);
            for ((what, pattern), (_, matrix)) in self.patterns.iter().zip(&all) {
                pattern.check(&mut job, what, matrix).await?;
            }
            self.replay.launch(&mut job, values)?;
            job.into_step()
        })
    }
}
