//! The pieces of WGSL that semirings and expressions are written out in.

use super::{Class, Erase};
use crate::{ScalarKind, Value};

/// Names the type that holds a scalar.
pub(crate) fn alias(name: &str, kind: ScalarKind) -> String {
    format!("alias {name} = {};\n", kind.row().wgsl)
}

/// Defines `Value`, and the functions that every kernel has on it.
pub(crate) fn value_library(kind: ScalarKind) -> String {
    let functions = match kind.class() {
        Class::Complex => include_str!("../../shaders/lib/complex.wgsl"),
        Class::Float | Class::Signed | Class::Unsigned | Class::Logical => {
            include_str!("../../shaders/lib/value.wgsl")
        }
    };
    let part =
        if kind.part().is_float() { include_str!("../../shaders/lib/part.wgsl") } else { "" };
    alias("Value", kind) + part + functions
}

/// Defines `exp_of`, `log_of` and `pow_of` if this source calls any of them. Few kernels do.
pub(crate) fn elementary_library(source: &str) -> &'static str {
    let is_called = ["exp_of(", "log_of(", "pow_of("].iter().any(|call| source.contains(call));
    if is_called { include_str!("../../shaders/lib/elementary.wgsl") } else { "" }
}

/// A statement that names a value.
pub(crate) fn local(name: &str, value: &str) -> String {
    format!("    let {name} = {value};\n")
}

/// A function of the values `a` and `b`.
pub(crate) fn binary_function(name: &str, locals: &str, result: &str) -> String {
    function(name, "a: Value, b: Value", locals, result)
}

/// A function that gives a value.
pub(crate) fn function(name: &str, parameters: &str, locals: &str, result: &str) -> String {
    format!("fn {name}({parameters}) -> Value {{\n{locals}    return {result};\n}}\n")
}

pub(crate) fn choose(condition: &str, then: &str, otherwise: &str) -> String {
    format!("select({otherwise}, {then}, {condition})")
}

/// A `Value` of 1 or 0.
pub(crate) fn truth(test: &str) -> String {
    format!("truth_of({test})")
}

/// A value of the kernel's scalar as a `Value`.
pub(crate) fn literal(value: Value) -> String {
    match value.kind().class() {
        Class::Complex => {
            let [real, imaginary] = value.parts().map(|part| float(part, "Part", "part_of"));
            format!("Value({real}, {imaginary})")
        }
        Class::Float => float(value, "Value", "value_of"),
        Class::Signed => match i64::from_value(value) {
            // WGSL reads the digits before the sign, and they are too many for the least `i64`.
            i64::MIN => from_bits(1 << 63),
            whole => format!("Value({whole})"),
        },
        Class::Unsigned | Class::Logical => format!("Value({}u)", u32::from_value(value)),
    }
}

/// WGSL has no literal for an infinity, and a compiler may take a subnormal one for zero, so those
/// are made from their bits.
fn float(value: Value, type_name: &str, of_words: &str) -> String {
    let number = f64::from_value(value);
    let is_narrow = value.kind().bytes() == 4;
    let is_normal = if is_narrow { (number as f32).is_normal() } else { number.is_normal() };
    if is_normal || number == 0.0 {
        return format!("{type_name}({number:e})");
    }
    with_words(
        of_words,
        if is_narrow { (number as f32).to_bits().into() } else { number.to_bits() },
    )
}

/// The real `Value` with these bits.
pub(crate) fn from_bits(bits: u64) -> String {
    with_words("value_of", bits)
}

fn with_words(function: &str, bits: u64) -> String {
    format!("{function}({:#x}u, {:#x}u)", bits as u32, bits >> 32)
}
