//! Working inside a host app's wgpu device, command encoder and buffers: docs/embedding.md.

mod buffers;
mod device;
mod record;

use std::any::Any;
use std::sync::Arc;

use crate::backend::wgpu::Wgpu;
use crate::resident::Resident;
use crate::runtime::Device;
use crate::{Error, Result};

/// The back end and the device of something, with its form there, or the error that says that `what` needs a caller's device.
///
/// A context that opened its own is of the library's `wgpu::Instance`. wgpu would take a caller's buffer or
/// encoder for whichever of ours has the same number.
fn shared<'a, H, D>(
    resident: &'a Resident<H, D>,
    what: &str,
) -> Result<(&'a Wgpu, &'a Arc<Device>, &'a D)> {
    if let Resident::Device(device, inner) = resident
        && let Some(backend) = (&**device.backend() as &dyn Any).downcast_ref::<Wgpu>()
        && backend.is_shared
    {
        return Ok((backend, device, inner));
    }
    Err(Error::Unsupported(format!("{what} needs a context from Context::from_wgpu")))
}
