//! The `__global__` function, and what depends on the size of the workgroup.

use wgpu::naga::{Binding, BuiltIn, EntryPoint, FunctionArgument, ShaderStage};

use super::{Result, WARP, unsupported};

/// The method of `Kernel` that WGSL's entry point becomes.
pub(super) const METHOD: &str = "main";

/// A kernel is held to the registers that leave room for this many lanes on a multiprocessor.
const RESIDENT_LANES: u32 = 1024;
/// The most workgroups that every multiprocessor can hold.
const RESIDENT_WORKGROUPS: u32 = 16;

fn lanes(entry: &EntryPoint) -> Result<u32> {
    match (entry.stage, entry.workgroup_size, entry.workgroup_size_overrides) {
        (ShaderStage::Compute, [lanes, 1, 1], None) if lanes % WARP == 0 => Ok(lanes),
        (_, size, _) => Err(unsupported("a workgroup size", size)),
    }
}

/// The barrier, which orders both workgroup memory and buffers.
pub(super) fn barrier(entry: &EntryPoint) -> Result<String> {
    let intrinsic = if lanes(entry)? == WARP { "__syncwarp" } else { "__syncthreads" };
    Ok(format!("DEVICE void workgroupBarrier() {{\n    {intrinsic}();\n}}\n"))
}

pub(super) fn definition(entry: &EntryPoint) -> Result<String> {
    let lanes = lanes(entry)?;
    let resident = (RESIDENT_LANES / lanes).clamp(1, RESIDENT_WORKGROUPS);
    let built_ins = entry.function.arguments.iter().map(built_in).collect::<Result<Vec<_>>>()?;
    Ok(format!(
        "extern \"C\" __global__ void __launch_bounds__({lanes}, {resident}) \
         entry_point(const Arguments arguments) {{
    Kernel{{arguments}}.{METHOD}({});
}}
",
        built_ins.join(", ")
    ))
}

/// CUDA's grids are long enough for every launch to have one dimension.
fn built_in(argument: &FunctionArgument) -> Result<&'static str> {
    Ok(match argument.binding {
        Some(Binding::BuiltIn(BuiltIn::WorkGroupId)) => "vec3<u32>{blockIdx.x, 0u, 0u}",
        Some(Binding::BuiltIn(BuiltIn::LocalInvocationIndex)) => "threadIdx.x",
        ref other => return Err(unsupported("an input", other)),
    })
}
