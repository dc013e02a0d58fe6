//! Working inside a host app's wgpu device, command encoder and buffers: docs/embedding.md.

mod buffers;
mod device;
mod record;

use std::any::Any;

use crate::backend::wgpu::Wgpu;
use crate::runtime::Device;
use crate::{Error, Result};

/// The device's back end, or the error that says that `what` needs a caller's device.
///
/// A context that opened its own has a `wgpu::Instance` of its own. wgpu would take a caller's buffer or
/// encoder for whichever of ours has the same number.
fn shared<'a>(device: &'a Device, what: &str) -> Result<&'a Wgpu> {
    let backend = (&**device.backend() as &dyn Any).downcast_ref::<Wgpu>();
    backend.filter(|backend| backend.is_shared).ok_or_else(|| {
        Error::Unsupported(format!("{what} needs a context from Context::from_wgpu"))
    })
}
