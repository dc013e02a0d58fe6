//! Plans on a device. A plan runs its operation once with the job's tape on, and a refill launches
//! that tape again with other values. The launches keep the plan's own patterns and task lists, so
//! all that they take from a later matrix is a buffer of values whose length has been checked.

use super::pattern::Pattern;
use crate::matrix::device_matrix::DeviceMatrix;
use crate::runtime::{Job, Replay};
use crate::{Result, Step};

/// The work that makes an output's values from those of some operands.
pub(crate) struct DeviceRefill {
    /// Each operand's and then the output's, with its name in a message.
    patterns: Vec<(&'static str, Pattern)>,
    replay: Replay,
}

impl DeviceRefill {
    /// Finishes a job whose tape made the output from operands that share no values.
    pub(crate) async fn new(
        mut job: Job,
        operands: &[(&'static str, &DeviceMatrix)],
        output: &DeviceMatrix,
    ) -> Result<Self> {
        job.flush().await?;
        let all = || operands.iter().copied().chain([("output", output)]);
        Ok(Self {
            patterns: all().map(|(what, matrix)| (what, Pattern::of(matrix))).collect(),
            replay: Replay::new(
                job.tape,
                all().map(|(_, matrix)| matrix.values().values).collect(),
            ),
        })
    }

    /// The step for these operands, which the output follows.
    pub(super) async fn step(&self, mut job: Job, all: &[&DeviceMatrix]) -> Result<Step> {
        let values: Vec<_> = all.iter().map(|matrix| matrix.values().values).collect();
        if let [read @ .., written] = &values[..] {
            job.device.check_apart(read, written)?;
        }
        for ((what, pattern), matrix) in self.patterns.iter().zip(all) {
            pattern.check(&mut job, what, matrix).await?;
        }
        self.replay.launch(&mut job, values)?;
        Step::of_job(job).await
    }
}
