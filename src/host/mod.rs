//! The matrices of a [host context](crate::Context::host), which are untyped as a device's are. Their
//! operations take typed views of them to [`reference`](crate::reference).

mod axis;
mod dense;
mod matrix;
mod product;
mod values;

pub(crate) use axis::{Axes, Axis};
pub(crate) use dense::HostDense;
pub(crate) use matrix::HostMatrix;
pub(crate) use product::{HostMask, HostOperand, HostPanels, HostProduct};
pub(crate) use values::HostValues;

/// The size of a panel on the host, unless the caller gives a cap.
pub(crate) const PANEL_BYTES: u64 = 64 << 20;
