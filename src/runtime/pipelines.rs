//! A device's compiled kernels. New ones are compiled side by side, and never on an executor's thread.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use parking_lot::Mutex;

use super::Device;
use crate::backend::{Command, Pipeline, Variant};
use crate::pending::on_host;
use crate::{Error, Result};

#[derive(Default)]
pub(super) struct Pipelines {
    compiled: Mutex<HashMap<Variant, Pipeline>>,
    #[cfg(test)]
    launched: Mutex<HashSet<Variant>>,
}

impl Device {
    /// The pipeline for a launch. A new variant gets a placeholder, for [`Device::compile_launches`].
    pub(super) fn pipeline(&self, variant: &Variant) -> Result<Pipeline> {
        #[cfg(test)]
        self.pipelines.launched.lock().insert(variant.clone());
        match self.pipelines.compiled.lock().get(variant) {
            Some(pipeline) => Ok(pipeline.clone()),
            None => variant.check().map(|()| Pipeline::placeholder(variant)),
        }
    }

    pub(crate) fn has_compiled(&self, variant: &Variant) -> bool {
        self.pipelines.compiled.lock().contains_key(variant)
    }

    /// The variants that were launched since the last call.
    #[cfg(test)]
    pub(crate) fn take_launched(&self) -> HashSet<Variant> {
        std::mem::take(&mut self.pipelines.launched.lock())
    }

    /// Puts pipelines in the place of the commands' placeholders, and compiles `others` with them.
    pub(super) async fn compile_launches(
        self: &Arc<Self>,
        commands: &mut [Command],
        mut others: Vec<Variant>,
    ) -> Result<()> {
        let mut waiting = Vec::new();
        for command in commands {
            if let Command::Launch(launch) = command
                && let Some(variant) = launch.pipeline.stands_for()
            {
                waiting.push((variant.clone(), launch));
            }
        }
        others.extend(waiting.iter().map(|(variant, _)| variant.clone()));
        if !others.is_empty() {
            self.compile_all(others).await?;
        }
        for (variant, launch) in waiting {
            launch.pipeline = self.pipeline(&variant)?;
        }
        Ok(())
    }

    /// Compiles those of these variants that are new.
    pub(crate) async fn compile_all(self: &Arc<Self>, mut variants: Vec<Variant>) -> Result<()> {
        let mut seen = HashSet::new();
        variants.retain(|variant| !self.has_compiled(variant) && seen.insert(variant.clone()));
        if variants.is_empty() {
            return Ok(());
        }
        let device = self.clone();
        on_host(move || side_by_side(&variants, |variant| device.compile(variant))).await
    }

    fn compile(&self, variant: &Variant) -> Result<()> {
        // Another operation may have come to it first.
        if self.has_compiled(variant) {
            return Ok(());
        }
        variant.check()?;
        let name = variant.kernel.name;
        log::debug!("compiling {name} for {} lanes", variant.lanes);
        let pipeline = self.backend.compile(&Self::specialise(&self.info, variant))?;
        let mut compiled = self.pipelines.compiled.lock();
        let is_twin = |known: &Variant| known.kernel.name == name && known.kernel != variant.kernel;
        if compiled.keys().any(is_twin) {
            return Err(Error::Device(format!("two kernels are named `{name}`")));
        }
        compiled.insert(variant.clone(), pipeline);
        Ok(())
    }
}

/// Works on as many threads as rayon has, until all is done or something fails. They are not rayon's own,
/// since uploads and downloads would then wait behind seconds of compiling.
fn side_by_side(variants: &[Variant], work: impl Fn(&Variant) -> Result<()> + Sync) -> Result<()> {
    let queue = Mutex::new(variants.iter());
    let next = || queue.lock().next();
    let drain = || {
        let outcome = std::iter::from_fn(next).try_for_each(&work);
        *queue.lock() = [].iter();
        outcome
    };
    std::thread::scope(|scope| {
        // Where no thread starts, as in a browser, this one does it all.
        let start = |_| std::thread::Builder::new().spawn_scoped(scope, drain).ok();
        let count = rayon::current_num_threads().min(variants.len());
        let threads: Vec<_> = (1..count).map_while(start).collect();
        threads.into_iter().fold(drain(), |outcome, thread| {
            outcome.and(thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
        })
    })
}
