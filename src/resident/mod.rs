//! The matrices that a [`Context`](crate::Context) holds: thin, typed handles on untyped ones that
//! are on the host or on a device.

mod dense;
mod matrix;
mod shared_values;

use std::sync::Arc;

pub use dense::DenseMatrix;
pub use matrix::Matrix;

use crate::host::{HostDense, HostMatrix};
use crate::matrix::device_dense::DeviceDense;
use crate::matrix::device_matrix::DeviceMatrix;
use crate::runtime::Device;
use crate::{Context, Error, Result, ScalarKind};

/// Something of a context, in the form that it has on the host or in that of a device. This is the
/// seam at which each public method forks.
#[derive(Clone)]
pub(crate) enum Resident<H, D> {
    Host(H),
    Device(Arc<Device>, D),
}

pub(crate) type ResidentMatrix = Resident<HostMatrix, DeviceMatrix>;
pub(crate) type ResidentDense = Resident<HostDense, DeviceDense>;

impl<H, D> Resident<H, D> {
    /// The context that it belongs to.
    pub(crate) fn context(&self) -> Context {
        match self {
            Self::Host(_) => Context::host(),
            Self::Device(device, _) => Context { engine: Resident::Device(device.clone(), ()) },
        }
    }

    /// Refuses what belongs to a device.
    pub(crate) fn on_host(&self) -> Result<&H> {
        match self {
            Self::Host(inner) => Ok(inner),
            Self::Device(..) => Err(Error::WrongContext),
        }
    }

    /// Refuses what belongs to the host or to another device.
    pub(crate) fn on(&self, device: &Arc<Device>) -> Result<&D> {
        match self {
            Self::Device(own, inner) if Arc::ptr_eq(own, device) => Ok(inner),
            _ => Err(Error::WrongContext),
        }
    }

    /// This and another of the same context.
    pub(crate) fn with<G: Clone, E: Clone>(
        &self,
        other: &Resident<G, E>,
    ) -> Result<Resident<(H, G), (D, E)>>
    where
        Self: Clone,
    {
        Ok(match self.clone() {
            Self::Host(own) => Resident::Host((own, other.on_host()?.clone())),
            Self::Device(device, own) => {
                let other = other.on(&device)?.clone();
                Resident::Device(device, (own, other))
            }
        })
    }

    /// What a test looks at inside a device's matrix or context.
    #[cfg(test)]
    pub(crate) fn unwrap_device(&self) -> (&Arc<Device>, &D) {
        match self {
            Self::Host(_) => panic!("this test needs a device"),
            Self::Device(device, inner) => (device, inner),
        }
    }
}

impl ResidentMatrix {
    pub(crate) fn shape(&self) -> (usize, usize) {
        match self {
            Self::Host(matrix) => matrix.shape(),
            Self::Device(_, matrix) => (matrix.shape().0 as usize, matrix.shape().1 as usize),
        }
    }

    pub(crate) fn kind(&self) -> ScalarKind {
        match self {
            Self::Host(matrix) => matrix.kind(),
            Self::Device(_, matrix) => matrix.kind(),
        }
    }
}
