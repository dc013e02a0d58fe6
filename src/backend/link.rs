//! Gathers what a kernel and all its sources declare, once for each kernel.

use std::collections::HashMap;
use std::sync::LazyLock;

use parking_lot::RwLock;

use super::{Binding, Kernel, Source};

/// All that a kernel is made of, with nothing twice. Two declarations of one name that differ both
/// stay, so the shader compiler refuses them.
#[derive(Default)]
pub(super) struct Linked {
    /// Each comes after those that it needs.
    pub sources: Vec<&'static Source>,
    pub parameters: Vec<&'static str>,
    pub bindings: Vec<Binding>,
    pub constants: Vec<(&'static str, u32)>,
}

impl Linked {
    /// Every launch asks for this, so it is made once and lives as long as the kernel does.
    pub(super) fn of(kernel: &'static Kernel) -> &'static Self {
        static KNOWN: LazyLock<RwLock<HashMap<&Kernel, &Linked>>> = LazyLock::new(RwLock::default);
        let known = KNOWN.read().get(kernel).copied();
        known.unwrap_or_else(|| {
            KNOWN.write().entry(kernel).or_insert_with(|| Box::leak(Box::new(Self::new(kernel))))
        })
    }

    fn new(kernel: &'static Kernel) -> Self {
        let mut linked = Self::default();
        kernel.sources.iter().for_each(|source| linked.add(source));
        add_new(&mut linked.parameters, kernel.parameters);
        add_new(&mut linked.bindings, kernel.bindings);
        add_new(&mut linked.constants, kernel.constants);
        linked
    }

    fn add(&mut self, source: &'static Source) {
        source.needs.iter().for_each(|needed| self.add(needed));
        if self.sources.iter().all(|known| known.stem != source.stem) {
            self.sources.push(source);
        }
        add_new(&mut self.parameters, source.parameters);
        add_new(&mut self.bindings, source.bindings);
        add_new(&mut self.constants, source.constants);
    }
}

fn add_new<T: Copy + PartialEq>(list: &mut Vec<T>, groups: &[&[T]]) {
    for item in groups.iter().copied().flatten() {
        if !list.contains(item) {
            list.push(*item);
        }
    }
}
