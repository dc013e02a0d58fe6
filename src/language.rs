//! The two kernel languages, as far as generated source has to tell them apart.

use crate::ScalarKind;

/// A language that kernels are written in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Language {
    Wgsl,
    #[cfg_attr(not(feature = "cuda"), allow(dead_code))]
    Cuda,
}

impl Language {
    /// The type that holds a scalar. The CUDA prelude defines WGSL's names.
    fn type_name(kind: ScalarKind) -> String {
        if kind == ScalarKind::Bool { ScalarKind::U32 } else { kind }.to_string()
    }

    /// Names a scalar's type.
    pub(crate) fn alias(self, name: &str, kind: ScalarKind) -> String {
        let keyword = if self == Self::Wgsl { "alias" } else { "using" };
        format!("{keyword} {name} = {};\n", Self::type_name(kind))
    }

    pub(crate) fn value_constant(self, name: &str, literal: &str) -> String {
        match self {
            Self::Wgsl => format!("const {name} = {literal};\n"),
            Self::Cuda => format!("constexpr Value {name} = {literal};\n"),
        }
    }

    /// A statement that names a value.
    pub(crate) fn local(self, name: &str, value: &str) -> String {
        let keywords = if self == Self::Wgsl { "let" } else { "const Value" };
        format!("    {keywords} {name} = {value};\n")
    }

    /// A function of the values `a` and `b`.
    pub(crate) fn binary_function(self, name: &str, locals: &str, result: &str) -> String {
        let signature = match self {
            Self::Wgsl => format!("fn {name}(a: Value, b: Value) -> Value"),
            Self::Cuda => format!("DEVICE Value {name}(Value a, Value b)"),
        };
        format!("{signature} {{\n{locals}    return {result};\n}}\n")
    }

    pub(crate) fn choose(self, condition: &str, then: &str, otherwise: &str) -> String {
        match self {
            Self::Wgsl => format!("select({otherwise}, {then}, {condition})"),
            Self::Cuda => format!("({condition} ? {then} : {otherwise})"),
        }
    }

    /// A value of the scalar as a `Value`. Infinities get finite stand-ins, one step inside the
    /// greatest value, which users store to mean "no path".
    pub(crate) fn literal(kind: ScalarKind, value: f64) -> String {
        let float =
            |stand_in: f64| if value.is_infinite() { stand_in.copysign(value) } else { value };
        match kind {
            ScalarKind::F32 => format!("Value({:e})", float(f32::MAX.next_down().into())),
            ScalarKind::F64 => format!("Value({:e})", float(f64::MAX.next_down())),
            ScalarKind::I32 => format!("Value({})", value as i32),
            ScalarKind::U32 | ScalarKind::Bool => format!("Value({}u)", value as u32),
        }
    }
}
