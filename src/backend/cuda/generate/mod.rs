//! Translates a WGSL module into CUDA C++, through naga's IR.
//!
//! The module becomes a struct `Kernel`, of which each lane has one. Its fields are the buffers, the
//! parameters and the private variables, and its methods are the functions, all under their WGSL
//! names. Types, constants and workgroup variables stand beside it. Hand-written CUDA replaces a
//! function's body by defining `Kernel::name`, and can use everything else that the module declares.

mod declarations;
mod entry_point;
mod expressions;
mod function;
mod names;
mod operators;
mod statements;
#[cfg(test)]
mod tests;
mod types;

use std::fmt::Debug;

use names::Names;
use wgpu::naga::valid::{Capabilities, ModuleInfo, ValidationFlags, Validator};
use wgpu::naga::{self, Module};

/// What every kernel starts with.
const PRELUDE: &str = concat!(
    include_str!("../../../../cuda/lib/types.cu"),
    "\n",
    include_str!("../../../../cuda/lib/built_ins.cu"),
    "\n",
    include_str!("../../../../cuda/lib/warp.cu"),
);

/// The lanes of a warp, which is a subgroup in WGSL.
const WARP: u32 = 32;

/// Why a module has no CUDA source.
#[derive(Debug, thiserror::Error)]
pub(super) enum Refusal {
    #[error("the WGSL is invalid: {0}")]
    Invalid(String),
    #[error("the WGSL has {what} with no translation: {found}")]
    Unsupported { what: &'static str, found: String },
}

type Result<T> = std::result::Result<T, Refusal>;

/// A valid module, with the C++ names of what it declares.
struct Translation {
    module: Module,
    info: ModuleInfo,
    names: Names,
}

/// The CUDA source of a module with one entry point, which becomes `entry_point`.
pub(super) fn generate(wgsl: &str, hand_written: &str) -> Result<String> {
    let module = naga::front::wgsl::parse_str(wgsl)
        .map_err(|error| Refusal::Invalid(error.emit_to_string(wgsl)))?;
    let info = Validator::new(ValidationFlags::all(), Capabilities::all())
        .validate(&module)
        .map_err(|error| Refusal::Invalid(error.emit_to_string(wgsl)))?;
    let translation = Translation { names: Names::new(&module), module, info };
    translation.source(hand_written)
}

impl Translation {
    fn source(&self, hand_written: &str) -> Result<String> {
        let [entry] = &self.module.entry_points[..] else {
            return Err(unsupported("a number of entry points", self.module.entry_points.len()));
        };
        let functions = (self.module.functions.iter())
            .map(|(handle, function)| (self.names.function(handle), function, &self.info[handle]))
            .chain([(entry_point::METHOD, &entry.function, self.info.get_entry_point(0))]);
        let (mut methods, mut bodies) = (String::new(), String::new());
        for (name, function, info) in functions {
            let writer = function::Writer::new(self, function, info);
            methods += &format!("    {};\n", writer.signature(name)?);
            if !defines(hand_written, name) {
                bodies += &writer.definition(name)?;
            }
        }
        let parts = [
            format!("{PRELUDE}\nnamespace kernel {{\n"),
            self.type_declarations()?,
            self.constants()?,
            self.workgroup_variables()?,
            entry_point::barrier(entry)?,
            self.arguments()?,
            format!("struct Kernel : Arguments {{\n{}{methods}}};\n", self.private_variables()?),
            bodies + hand_written,
            entry_point::definition(entry)?,
            "} // namespace kernel\n".into(),
        ];
        Ok(parts.join("\n"))
    }
}

/// Whether hand-written source has a body for a function.
fn defines(hand_written: &str, name: &str) -> bool {
    let method = format!(" Kernel::{name}(");
    hand_written.lines().any(|line| line.starts_with("DEVICE ") && line.contains(&method))
}

fn unsupported(what: &'static str, found: impl Debug) -> Refusal {
    Refusal::Unsupported { what, found: format!("{found:?}") }
}
