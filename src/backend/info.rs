//! What a device is, and what it can do.

use std::fmt::{self, Display};
use std::ops::RangeInclusive;

use crate::ScalarKind;
use crate::value::Feature;

/// The way to a device.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum BackendKind {
    /// WGSL on Vulkan, Metal, Direct3D 12 or WebGPU.
    #[default]
    Wgpu,
    /// CUDA C++, compiled at run time by NVRTC.
    Cuda,
    /// The processor, on rayon's threads.
    Host,
}

impl Display for BackendKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Wgpu => "wgpu",
            Self::Cuda => "cuda",
            Self::Host => "host",
        })
    }
}

/// A device's name and capabilities.
#[derive(Clone, Debug)]
pub struct DeviceInfo {
    pub(crate) name: String,
    pub(crate) driver: String,
    pub(crate) backend: BackendKind,
    pub(crate) number: Option<usize>,
    pub(crate) pci_address: Option<String>,
    pub(crate) is_software: bool,
    pub(crate) is_discrete: bool,
    pub(crate) has_f64: bool,
    pub(crate) has_i64: bool,
    pub(crate) subgroup_width: Option<RangeInclusive<u32>>,
    pub(crate) max_binding_bytes: u64,
    pub(crate) workgroup_bytes: u32,
    /// The workgroup memory that all the workgroups on one multiprocessor are sure to have between them.
    pub(crate) multiprocessor_bytes: u32,
    /// Kernels may go through FXC, Direct3D's old compiler, so they take the forms that it needs.
    pub(crate) uses_fxc: bool,
}

impl DeviceInfo {
    /// No binding is larger, so that the sum of two indices into one never wraps.
    pub(crate) const BINDING_CEILING: u64 = (1 << 33) - (1 << 24);

    /// The processor, which has every scalar and no limit on a binding.
    pub(crate) fn host() -> Self {
        Self {
            name: format!("{}-thread CPU", rayon::current_num_threads()),
            driver: concat!("wgsparse ", env!("CARGO_PKG_VERSION")).into(),
            backend: BackendKind::Host,
            number: Some(0),
            pci_address: None,
            is_software: true,
            is_discrete: false,
            has_f64: true,
            has_i64: true,
            subgroup_width: None,
            max_binding_bytes: u64::MAX,
            workgroup_bytes: 0,
            multiprocessor_bytes: 0,
            uses_fxc: false,
        }
    }

    /// The name that the driver gives the device.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The driver's name and version.
    pub fn driver(&self) -> &str {
        &self.driver
    }

    /// The back end that reaches the device.
    pub fn backend(&self) -> BackendKind {
        self.backend
    }

    /// Its position in [`devices`](crate::devices), unless it is an app's own.
    pub fn number(&self) -> Option<usize> {
        self.number
    }

    /// Its place on the bus, as in `0000:3b:00.0`, if the driver tells. That is the same under Vulkan
    /// and CUDA, which number their devices differently.
    pub fn pci_address(&self) -> Option<&str> {
        self.pci_address.as_deref()
    }

    /// Whether the device is the host's processor, or is emulated on it.
    pub fn is_software(&self) -> bool {
        self.is_software
    }

    /// Whether matrices of `f64` and of `c128` work.
    pub fn has_f64(&self) -> bool {
        self.has_f64
    }

    /// Whether matrices of this scalar work.
    pub fn has_scalar(&self, kind: ScalarKind) -> bool {
        kind.row().needs.is_none_or(|feature| match feature {
            Feature::F64 => self.has_f64,
            Feature::I64 => self.has_i64,
        })
    }

    /// The widths that a subgroup can have, or `None` where kernels use no subgroup operations.
    pub fn subgroup_width(&self) -> Option<RangeInclusive<u32>> {
        self.subgroup_width.clone()
    }

    /// The size limit on a matrix's pattern (4 bytes a row and 4 an entry), and on its values.
    pub fn max_binding_bytes(&self) -> u64 {
        self.max_binding_bytes
    }
}
