//! Work that is made once and run many times.

use std::sync::Arc;

use crate::pending::on_host;
use crate::resident::Resident;
use crate::runtime::{Job, Recording};
use crate::{Context, Pending, Result};

type HostWork = Arc<dyn Fn() -> Result<()> + Send + Sync>;

/// Work that is bound to its matrices and reads nothing back, so that it can run again and again at
/// little cost to the host. Each run reads the values that the operands hold at that time.
///
/// It owns its scratch, and keeps its matrices' memory alive. [`Context::run`] runs it,
/// [`Context::chain`] joins it to others, and [`Step::record`] puts it in a caller's encoder.
#[derive(Clone)]
#[must_use = "nothing happens until the step is run"]
pub struct Step(pub(crate) Resident<Arc<[HostWork]>, Recording>);

impl Step {
    pub(crate) fn on_host(work: impl Fn() -> Result<()> + Send + Sync + 'static) -> Self {
        Self(Resident::Host(Arc::new([Arc::new(work) as HostWork])))
    }

    /// Runs a step of the host context on this thread.
    pub(crate) fn run_on_host(&self) -> Result<()> {
        self.0.on_host()?.iter().try_for_each(|work| work())
    }

    /// The job's commands since it last finished.
    pub(crate) async fn of_job(job: Job) -> Result<Self> {
        Ok(Self(Resident::Device(job.device.clone(), job.into_recording().await?)))
    }
}

impl Context {
    /// One step that does these in order, each as often as it is given. It shares their matrices
    /// and scratch, and [records](Step::record) as one compute pass, where each step alone takes a
    /// pass of its own. A step of another context is [`Error::WrongContext`](crate::Error::WrongContext).
    ///
    /// ```
    /// use wgsparse::{Context, Csr, Dense};
    ///
    /// let gpu = Context::open().wait()?;
    /// let a = gpu.upload(&Csr::from_triplets(1, 1, [(0, 0, 2)])?)?;
    /// let mut x = gpu.upload_dense(&Dense::new(1, 1, vec![1])?)?;
    /// let mut y = a.matmul_dense(&x).wait()?;
    /// let twice = gpu.chain(&[a.matmul_dense(&x).step(&mut y).wait()?, a.matmul_dense(&y).step(&mut x).wait()?])?;
    /// gpu.run([&gpu.chain([&twice; 5])?]).wait()?;
    /// assert_eq!(x.download().wait()?.values(), [1024]);
    /// # Ok::<(), wgsparse::Error>(())
    /// ```
    pub fn chain<'a>(&self, steps: impl IntoIterator<Item = &'a Step>) -> Result<Step> {
        let steps = steps.into_iter();
        Ok(Step(match &self.engine {
            Resident::Host(_) => {
                let parts = steps.map(|step| step.0.on_host().map(|part| &part[..]));
                Resident::Host(parts.collect::<Result<Vec<_>>>()?.concat().into())
            }
            Resident::Device(device, ()) => {
                let parts = steps.map(|step| step.0.on(device)).collect::<Result<Vec<_>>>()?;
                Resident::Device(device.clone(), Recording::joined(&parts))
            }
        }))
    }

    /// Runs the steps in order, and ends when they have. They share a submit unless their work is long.
    /// A step of another context is [`Error::WrongContext`](crate::Error::WrongContext).
    pub fn run<'a>(&self, steps: impl IntoIterator<Item = &'a Step>) -> Pending<'static, ()> {
        let (engine, steps) = (self.engine.clone(), Vec::from_iter(steps.into_iter().cloned()));
        Pending::new(async move {
            match engine {
                Resident::Host(_) => {
                    steps.iter().try_for_each(|step| step.0.on_host().map(drop))?;
                    on_host(move || steps.iter().try_for_each(Step::run_on_host)).await
                }
                Resident::Device(device, ()) => {
                    let recordings = steps.iter().map(|step| step.0.on(&device));
                    Recording::run(&device, &recordings.collect::<Result<Vec<_>>>()?).await
                }
            }
        })
    }
}

impl std::fmt::Debug for Step {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Step").finish_non_exhaustive()
    }
}
