//! Loads NVIDIA's driver, and gives its errors their meaning.
//!
//! cudarc looks up each function at its first call, and panics if the driver lacks it. So the back
//! end calls only functions that CUDA 12.0 has, and an older driver is refused here.

use cudarc::driver::sys::{self, CUevent, CUresult};
use cudarc::driver::{DriverError, result};

use super::Version;
use crate::{Error, Result};

/// The driver, loaded and initialised.
#[derive(Clone, Copy)]
pub(super) struct Driver {
    /// The newest CUDA that it runs.
    pub version: Version,
    /// `cuEventElapsedTime`. cudarc knows only the second version, which came with CUDA 12.8.
    pub elapsed_time: unsafe extern "C" fn(*mut f32, CUevent, CUevent) -> CUresult,
}

impl Driver {
    pub(super) fn load() -> Result<Self> {
        // SAFETY: this loads NVIDIA's library, whose initialisers have no conditions.
        if !unsafe { sys::is_culib_present() } {
            return Err(unavailable("no NVIDIA driver (libcuda) was found"));
        }
        // SAFETY: as above. cudarc never unloads it.
        let library = unsafe { sys::culib() };
        let lacks = |error| unavailable(format!("the NVIDIA driver is incomplete: {error}"));
        // SAFETY: this is the function's type in cuda.h.
        let get_version = unsafe {
            library.get::<unsafe extern "C" fn(*mut i32) -> CUresult>("cuDriverGetVersion")
        };
        let (get_version, mut number) = (get_version.map_err(lacks)?, 0);
        // SAFETY: the call writes one integer.
        let status = unsafe { get_version(&mut number) };
        status.result().map_err(|error| unavailable(describe(error)))?;
        let version = Version(number / 1000, number % 1000 / 10);
        if version < Version::OLDEST {
            return Err(unavailable(format!(
                "the NVIDIA driver is for CUDA {version}, and {} is the oldest that works",
                Version::OLDEST
            )));
        }
        // SAFETY: in cuda.h, both versions have the type of the field.
        let elapsed_time = unsafe {
            library.get("cuEventElapsedTime_v2").or_else(|_| library.get("cuEventElapsedTime"))
        };
        let elapsed_time = *elapsed_time.map_err(lacks)?;
        result::init().map_err(|error| unavailable(describe(error)))?;
        Ok(Self { version, elapsed_time })
    }
}

pub(super) fn unavailable(cause: impl std::fmt::Display) -> Error {
    Error::Unavailable(format!("CUDA is not available: {cause}"))
}

/// The driver's own words for an error, and its name.
pub(super) fn describe(error: DriverError) -> String {
    match (error.error_string(), error.error_name()) {
        (Ok(words), Ok(name)) => {
            format!("{} ({})", words.to_string_lossy(), name.to_string_lossy())
        }
        _ => format!("CUDA error {}", error.0 as u32),
    }
}

/// The error of a call that was made outside any context.
pub(super) fn driver_error(error: DriverError) -> Error {
    match error.0 {
        // After these, no call on the context works again.
        CUresult::CUDA_ERROR_ASSERT
        | CUresult::CUDA_ERROR_CONTAINED
        | CUresult::CUDA_ERROR_CONTEXT_IS_DESTROYED
        | CUresult::CUDA_ERROR_DEINITIALIZED
        | CUresult::CUDA_ERROR_ECC_UNCORRECTABLE
        | CUresult::CUDA_ERROR_EXTERNAL_DEVICE
        | CUresult::CUDA_ERROR_HARDWARE_STACK_ERROR
        | CUresult::CUDA_ERROR_ILLEGAL_ADDRESS
        | CUresult::CUDA_ERROR_ILLEGAL_INSTRUCTION
        | CUresult::CUDA_ERROR_INVALID_ADDRESS_SPACE
        | CUresult::CUDA_ERROR_INVALID_PC
        | CUresult::CUDA_ERROR_LAUNCH_FAILED
        | CUresult::CUDA_ERROR_LAUNCH_TIMEOUT
        | CUresult::CUDA_ERROR_MISALIGNED_ADDRESS
        | CUresult::CUDA_ERROR_MPS_CLIENT_TERMINATED
        | CUresult::CUDA_ERROR_NVLINK_UNCORRECTABLE
        | CUresult::CUDA_ERROR_TENSOR_MEMORY_LEAK => Error::DeviceLost(describe(error)),
        _ => Error::Device(describe(error)),
    }
}
