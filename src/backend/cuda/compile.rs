//! Joins a kernel's declaration, prelude and hand-written sources into CUDA C++, and compiles it.

use std::ffi::{CStr, CString};

use cudarc::nvrtc::{result, sys};

use crate::backend::{Access, Item, Variant};
use crate::{Error, Result};

const PRELUDE: &str = include_str!("../../../cuda/lib/prelude.cu");

/// The name of every kernel's entry point.
pub(super) const ENTRY_POINT: &CStr = c"entry_point";

/// The entry point takes one `Arguments`: the buffers' addresses, then the parameters.
fn kernel_source(variant: &Variant) -> String {
    let constants: String =
        variant.constants().map(|(name, value)| format!("#define {name} {value}u\n")).collect();
    let buffers = variant.bindings().map(|binding| {
        let item = match binding.item {
            Item::Word | Item::AtomicWord => "u32",
            Item::Quad => "uint4",
            Item::Pack if variant.constant_value("PACKED") != 0 => "Four<Value>",
            Item::Value | Item::Pack => "Value",
            Item::Target => "Target",
        };
        match binding.access {
            Access::Read => format!("    ReadOnly<{item}> {};\n", binding.name),
            Access::Write => format!("    {item}* {};\n", binding.name),
        }
    });
    let fields: String =
        buffers.chain(variant.parameters().map(|name| format!("    u32 {name};\n"))).collect();
    let sources: String = variant.kernel.sources.iter().map(|source| source.cuda).collect();
    format!(
        "{constants}{PRELUDE}{}struct Arguments {{\n{fields}}};\n{sources}
extern \"C\" __global__ void __launch_bounds__(LANES, RESIDENT_WORKGROUPS) entry_point(const Arguments args) {{
    const u32 workgroup = blockIdx.x * args.slices + args.slice;
    if (workgroup < args.workgroups) {{
        run(args, workgroup);
    }}
}}
",
        variant.prelude()
    )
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
    let source = CString::new(kernel_source(variant)).map_err(|error| failed(&error))?;
    let program = Program(result::create_program(&source, None).map_err(|error| failed(&error))?);
    let options = [format!("--gpu-architecture=sm_{capability}"), "--std=c++17".into()];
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
