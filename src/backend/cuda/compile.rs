//! Makes a variant's CUDA C++ from its WGSL and its hand-written bodies, and compiles it.

use std::ffi::{CStr, CString};

use cudarc::nvrtc::{result, sys};

use super::generate::generate;
use crate::backend::Variant;
use crate::backend::dump::dump;
use crate::backend::preprocess::preprocess;
use crate::backend::shader::source_for_cuda;
use crate::{Error, Result};

/// The name of every kernel's entry point.
pub(super) const ENTRY_POINT: &CStr = c"entry_point";

/// The entry point takes one `Arguments`: the buffers' addresses, then the parameters.
pub(crate) fn kernel_source(variant: &Variant) -> Result<String> {
    let wgsl = source_for_cuda(variant)?;
    dump(variant, "wgsl", &wgsl)?;
    let bodies: String = (variant.sources())
        .map(|source| preprocess(variant, &format!("cuda/{}.cu", source.stem), source.cuda))
        .collect::<Result<_>>()?;
    let cuda = generate(&wgsl, &bodies).map_err(|cause| {
        Error::Unsupported(format!("cannot generate CUDA for {}: {cause}", variant.kernel.name))
    })?;
    dump(variant, "cu", &cuda)?;
    Ok(cuda)
}

pub(super) fn require_nvrtc() -> Result<()> {
    // SAFETY: this loads NVIDIA's library, whose initialisers have no conditions.
    if unsafe { sys::is_culib_present() } {
        return Ok(());
    }
    Err(Error::Unavailable(
        "CUDA is not available: the NVRTC library (libnvrtc) was not found".into(),
    ))
}

struct Program(sys::nvrtcProgram);

impl Drop for Program {
    fn drop(&mut self) {
        // SAFETY: the program came from `create_program`, and this is its last use.
        let _ = unsafe { result::destroy_program(self.0) };
    }
}

/// Machine code for a compute capability such as 90. Unlike PTX, it loads on a driver that is
/// older than NVRTC.
pub(crate) fn compile_cubin(variant: &Variant, capability: i32) -> Result<Vec<u8>> {
    require_nvrtc()?;
    let failed = |cause: &dyn std::fmt::Display| {
        Error::Device(format!("NVRTC cannot compile {}: {cause}", variant.kernel.name))
    };
    let source = CString::new(kernel_source(variant)?).map_err(|error| failed(&error))?;
    let program = Program(result::create_program(&source, None).map_err(|error| failed(&error))?);
    // Warnings about the constants that a variant does not use would bury an error.
    let architecture = format!("--gpu-architecture=sm_{capability}");
    let options = [architecture.as_str(), "--std=c++17", "--disable-warnings"];
    // SAFETY: the program is live, and `source` outlives it.
    if let Err(error) = unsafe { result::compile_program(program.0, &options) } {
        // SAFETY: the program is live.
        let log = unsafe { result::get_program_log(program.0) }.unwrap_or_default();
        let log = String::from_utf8_lossy(bytemuck::cast_slice(&log));
        return Err(failed(&format!("{error}\n{}", log.trim_end_matches('\0'))));
    }
    let mut size = 0;
    // SAFETY: the program is live and compiled.
    unsafe { sys::nvrtcGetCUBINSize(program.0, &mut size) }
        .result()
        .map_err(|error| failed(&error))?;
    let mut cubin = vec![0u8; size];
    // SAFETY: `cubin` has the size that NVRTC just asked for.
    unsafe { sys::nvrtcGetCUBIN(program.0, cubin.as_mut_ptr().cast()) }
        .result()
        .map_err(|error| failed(&error))?;
    Ok(cubin)
}
