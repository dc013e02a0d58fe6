//! What a [`Buffer`] is on wgpu.

use std::ops::Range;
use std::sync::Arc;

use super::{Groups, Wgpu};
use crate::backend::Buffer;

/// All of one of our buffers, or the part of a caller's that is bound. Offsets count from its start.
pub(crate) struct Window {
    pub buffer: wgpu::Buffer,
    /// Not empty, and starting where a binding can.
    pub bytes: Range<u64>,
    groups: Arc<Groups>,
}

impl Wgpu {
    pub(crate) fn window(&self, buffer: wgpu::Buffer, bytes: Range<u64>) -> Buffer {
        Buffer::new(Window { buffer, bytes, groups: self.groups.clone() })
    }
}

impl Drop for Window {
    fn drop(&mut self) {
        self.groups.forget(self);
    }
}

impl Window {
    pub(super) fn binding(&self) -> wgpu::BufferBinding<'_> {
        let Range { start, end } = self.bytes;
        let size = wgpu::BufferSize::new(end - start);
        wgpu::BufferBinding { buffer: &self.buffer, offset: start, size }
    }
}
