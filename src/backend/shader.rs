//! Joins a kernel's declaration, prelude and sources into one WGSL module, for either back end.

use super::preprocess::preprocess;
use crate::backend::{Access, Binding, Item, Variant};
use crate::{Error, Result};

/// A grid too long for one dimension is folded into rows of this many workgroups.
pub(super) const FOLD: u32 = 1024;

/// The module for wgpu, with the entry point `main`. The parameters are immediates or else a uniform
/// buffer, bound after the kernel's own buffers. Where it uses subgroups, lanes are numbered subgroup by
/// subgroup, since nothing ties subgroups to invocation indices.
pub(crate) fn shader_source(variant: &Variant, has_immediates: bool) -> Result<String> {
    let entry = match uses_subgroups(variant) {
        true => entry_point(LANE_BY_SUBGROUP, &probe(marked_binding(variant)?.1, variant)),
        false => entry_point(LANE_BY_INDEX, ""),
    };
    module(variant, has_immediates, &entry)
}

/// The module that CUDA is generated from. There a warp is a run of invocation indices.
#[cfg(feature = "cuda")]
pub(super) fn source_for_cuda(variant: &Variant) -> Result<String> {
    module(variant, true, &entry_point(LANE_BY_INDEX, ""))
}

pub(super) fn uses_subgroups(variant: &Variant) -> bool {
    variant.constant_value("SUBGROUPS") != 0
        && variant.sources().any(|source| source.wgsl.contains("subgroupShuffle"))
}

/// The buffer in which lanes leave the marks of the [`probe`], and its place among the bindings.
pub(super) fn marked_binding(variant: &Variant) -> Result<(usize, &'static Binding)> {
    let written = variant.bindings().enumerate().find(|(_, to)| to.access == Access::Write);
    written.ok_or_else(|| Error::Device(format!("`{}` writes nothing", variant.kernel.name)))
}

fn module(variant: &Variant, has_immediates: bool, entry_point: &str) -> Result<String> {
    let constants: String =
        variant.constants().map(|(name, value)| format!("const {name} = {value}u;\n")).collect();
    let fields: String = variant.parameters().map(|name| format!("    {name}: u32,\n")).collect();
    let parameters = match has_immediates {
        true => "var<immediate>".into(),
        false => format!("@group(0) @binding({}) var<uniform>", variant.bindings().count()),
    };
    let sources: String = (variant.sources())
        .map(|source| preprocess(variant, &format!("shaders/{}.wgsl", source.stem), source.wgsl))
        .collect::<Result<_>>()?;
    Ok(format!(
        "{constants}{}struct Parameters {{\n{fields}}}\n{parameters} params: Parameters;\n{}{sources}{}",
        preprocess(variant, "the prelude", &variant.prelude())?,
        bindings(variant),
        preprocess(variant, "the entry point", entry_point)?,
    ))
}

fn bindings(variant: &Variant) -> String {
    let is_set = |name| variant.constant_value(name) != 0;
    let lines = variant.bindings().enumerate().map(|(index, binding)| {
        let access = match binding.access {
            Access::Read => "read",
            Access::Write => "read_write",
        };
        let item = match binding.item {
            Item::Word => "u32",
            Item::AtomicWord => "atomic<u32>",
            Item::Quad => "vec4<u32>",
            Item::Pack if is_set("PACKED") && is_set("COMPLEX_VALUES") => "array<Value, PACK>",
            Item::Pack if is_set("PACKED") => "vec4<Value>",
            Item::Value | Item::Pack => "Value",
            Item::Target => "Target",
        };
        let name = binding.name;
        format!("@group(0) @binding({index}) var<storage, {access}> {name}: array<{item}>;\n")
    });
    lines.collect()
}

/// The rest of the entry point's inputs, and the start of its body, which sets `lane`.
const LANE_BY_SUBGROUP: &str = "
    @builtin(subgroup_size) width: u32,
    @builtin(subgroup_id) subgroup: u32,
    @builtin(subgroup_invocation_id) member: u32,
) {
#if !FIXED_SUBGROUP
    subgroup_width = width;
#endif
    lane = (subgroup * subgroup_width + member) % LANES;";

const LANE_BY_INDEX: &str = "
    @builtin(local_invocation_index) index: u32,
) {
    lane = index;";

/// In a launch with no work, a lane leaves a mark if its subgroup is full, has a width that the module
/// allows, and agrees on its own number. If every lane's item is marked, no two lanes share a number.
fn probe(marked: &Binding, variant: &Variant) -> String {
    let name = marked.name;
    let mark = match marked.item {
        Item::Word => format!("{name}[lane] = 1u"),
        Item::AtomicWord => format!("atomicStore(&{name}[lane], 1u)"),
        Item::Quad => format!("{name}[lane] = vec4(1u)"),
        Item::Pack if variant.constant_value("PACKED") != 0 => {
            format!("{name}[lane][0] = Value(1)")
        }
        Item::Value | Item::Pack => format!("{name}[lane] = Value(1)"),
        Item::Target => format!("{name}[lane] = Target(1)"),
    };
    format!(
        "
    if params.workgroups == 0u {{
        let present = dot(countOneBits(subgroupBallot(true)), vec4(1u));
        let is_together = subgroupShuffle(subgroup, 0u) == subgroup;
        let is_full = present == min(width, LANES) && member < present;
        if is_together && is_full && width == subgroup_width && width >= LEAST_SUBGROUP {{
            {mark};
        }}
    }}"
    )
}

fn entry_point(numbering: &str, probe: &str) -> String {
    format!(
        "
var<private> lane: u32;
#if SUBGROUPS
#if FIXED_SUBGROUP
const subgroup_width = LEAST_SUBGROUP;
#else
var<private> subgroup_width: u32;
#endif
#endif

@compute @workgroup_size(LANES)
fn main(
    @builtin(workgroup_id) id: vec3<u32>,{numbering}
    let workgroup = (id.y * {FOLD}u + id.x) * params.slices + params.slice;
    if workgroup < params.workgroups {{
        run(workgroup);
    }}{probe}
}}
"
    )
}
