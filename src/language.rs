//! The pieces of WGSL that a kernel's prelude is written with.

use crate::ScalarKind;

/// Names a scalar's type.
pub(crate) fn alias(name: &str, kind: ScalarKind) -> String {
    let stored = if kind == ScalarKind::Bool { ScalarKind::U32 } else { kind };
    format!("alias {name} = {stored};\n")
}

pub(crate) fn value_constant(name: &str, literal: &str) -> String {
    format!("const {name} = {literal};\n")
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

/// A value of the scalar as a `Value`. Infinities get finite stand-ins, one step inside the
/// greatest value, which users store to mean "no path".
pub(crate) fn literal(kind: ScalarKind, value: f64) -> String {
    let float = |stand_in: f64| if value.is_infinite() { stand_in.copysign(value) } else { value };
    match kind {
        ScalarKind::F32 => format!("Value({:e})", float(f32::MAX.next_down().into())),
        ScalarKind::F64 => format!("Value({:e})", float(f64::MAX.next_down())),
        ScalarKind::I32 => format!("Value({})", value as i32),
        ScalarKind::U32 | ScalarKind::Bool => format!("Value({}u)", value as u32),
    }
}
