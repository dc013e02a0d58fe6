//! Which entries of a product are dropped for their place or their value.

use crate::Value;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Pruning {
    /// The entry of row r in column r plus this is dropped.
    pub diagonal: Option<i64>,
    pub threshold: Option<Value>,
    /// Less than `u32::MAX`, which kernels read as no top-k.
    pub top_k: Option<u32>,
}

impl Pruning {
    pub(crate) fn with_top_k(self, k: usize) -> Self {
        // No row is longer.
        Self { top_k: Some(k.min(u32::MAX as usize - 1) as u32), ..self }
    }

    pub(crate) fn is_by_value(&self) -> bool {
        self.threshold.is_some() || self.top_k.is_some()
    }

    pub(crate) fn keeps_all(&self) -> bool {
        self.diagonal.is_none() && !self.is_by_value()
    }
}
