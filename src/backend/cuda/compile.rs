//! Makes a variant's CUDA C++ from its WGSL and its hand-written bodies, and compiles it.

use std::ffi::CStr;

use super::cache::Cache;
use super::generate::generate;
use super::nvrtc::{Compiler, OPTIONS};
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

/// What the driver loads: machine code or PTX.
pub(super) fn compile(
    compiler: &Compiler,
    cache: Option<&Cache>,
    variant: &Variant,
) -> Result<Vec<u8>> {
    let source = kernel_source(variant)?;
    let key = format!("{compiler}, {OPTIONS:?}\n{source}\0");
    if let Some(code) = cache.and_then(|cache| cache.get(&key)) {
        return Ok(code);
    }
    let code = compiler.compile(&source).map_err(|cause| {
        Error::Device(format!("{compiler} cannot compile {}: {cause}", variant.kernel.name))
    })?;
    cache.inspect(|cache| cache.put(&key, &code));
    Ok(code)
}

/// The code for a card of a compute capability such as 90, under a driver that any NVRTC fits.
#[cfg(test)]
pub(crate) fn compile_cubin(variant: &Variant, capability: i32) -> Result<Vec<u8>> {
    compile(&Compiler::find(super::Version(i32::MAX, 0), capability)?, None, variant)
}
