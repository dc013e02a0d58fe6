//! The bind groups of recent launches. The pool lends the same buffers again and again, and making a
//! group costs the host more than the dispatch that uses it.

use std::collections::HashMap;

use parking_lot::Mutex;

use super::{Compiled, Window};
use crate::Result;
use crate::backend::{Access, Launch};

/// Beyond this many, all are forgotten.
const MOST_GROUPS: usize = 256;

/// The address of each buffer's [`Window`], and its access. Kernels that agree in those have one layout.
type Key = Vec<(usize, Access)>;

/// A group keeps its buffers alive, so each window takes its own groups out when it is dropped.
#[derive(Default)]
pub(super) struct Groups(Mutex<HashMap<Key, wgpu::BindGroup>>);

impl Groups {
    /// The group of a launch that binds nothing but its buffers.
    pub(super) fn get_or_make(
        &self,
        launch: &Launch,
        make: impl FnOnce() -> Result<wgpu::BindGroup>,
    ) -> Result<wgpu::BindGroup> {
        let accesses = &launch.pipeline.get::<Compiled>()?.accesses;
        let bound = launch.buffers.iter().zip(accesses);
        let key = bound.map(|(buffer, &access)| Ok((address(buffer.get()?), access)));
        let key = key.collect::<Result<Key>>()?;
        let mut groups = self.0.lock();
        if groups.len() == MOST_GROUPS {
            groups.clear();
        }
        match groups.get(&key) {
            Some(group) => Ok(group.clone()),
            None => Ok(groups.entry(key).or_insert(make()?).clone()),
        }
    }

    pub(super) fn forget(&self, window: &Window) {
        self.0.lock().retain(|key, _| key.iter().all(|bound| bound.0 != address(window)));
    }

    pub(super) fn clear(&self) {
        self.0.lock().clear();
    }

    #[cfg(test)]
    pub(super) fn len(&self) -> usize {
        self.0.lock().len()
    }
}

fn address(window: &Window) -> usize {
    std::ptr::from_ref(window).addr()
}
