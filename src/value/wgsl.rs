//! The pieces of WGSL that semirings and expressions are written out in.

use crate::ScalarKind;

/// Names the type that holds a scalar.
pub(crate) fn alias(name: &str, kind: ScalarKind) -> String {
    format!("alias {name} = {};\n", kind.row().wgsl)
}

/// A statement that names a value.
pub(crate) fn local(name: &str, value: &str) -> String {
    format!("    let {name} = {value};\n")
}

/// A function of the values `a` and `b`.
pub(crate) fn binary_function(name: &str, locals: &str, result: &str) -> String {
    format!("fn {name}(a: Value, b: Value) -> Value {{\n{locals}    return {result};\n}}\n")
}

pub(crate) fn choose(condition: &str, then: &str, otherwise: &str) -> String {
    format!("select({otherwise}, {then}, {condition})")
}

/// A value of the scalar as a `Value`. WGSL has no literal for an infinity, and a compiler may take a
/// subnormal one for zero, so those are made from their bits.
pub(crate) fn literal(kind: ScalarKind, value: f64) -> String {
    match kind {
        ScalarKind::F32 if value != 0.0 && !(value as f32).is_normal() => {
            from_bits((value as f32).to_bits().into())
        }
        ScalarKind::F64 if value != 0.0 && !value.is_normal() => from_bits(value.to_bits()),
        ScalarKind::F32 | ScalarKind::F64 => format!("Value({value:e})"),
        ScalarKind::I32 => format!("Value({})", value as i32),
        ScalarKind::U32 | ScalarKind::Bool => format!("Value({}u)", value as u32),
    }
}

pub(crate) fn from_bits(bits: u64) -> String {
    format!("value_of({:#x}u, {:#x}u)", bits as u32, bits >> 32)
}
