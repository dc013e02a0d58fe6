//! Operators, conversions and built-in functions on scalars. C++'s own are used where they mean
//! what WGSL's do, and otherwise those of the prelude's namespace `wgsl`.

use wgpu::naga::back::binary_operation_str;
use wgpu::naga::{BinaryOperator, Literal, MathFunction, Scalar, ScalarKind, UnaryOperator};

use super::types::{literal, scalar_name};
use super::{Result, unsupported};

/// An operand without the parentheses around it, for a place that needs none.
pub(super) fn bare(operand: &str) -> &str {
    let Some(inner) = operand.strip_prefix('(').and_then(|rest| rest.strip_suffix(')')) else {
        return operand;
    };
    let depth = inner.bytes().try_fold(0u32, |depth, byte| match byte {
        b'(' => Some(depth + 1),
        b')' => depth.checked_sub(1),
        _ => Some(depth),
    });
    if depth.is_some() { inner } else { operand }
}

pub(super) fn list(operands: &[impl AsRef<str>]) -> String {
    operands.iter().map(|operand| bare(operand.as_ref())).collect::<Vec<_>>().join(", ")
}

pub(super) fn call(function: &str, operands: &[impl AsRef<str>]) -> String {
    format!("{function}({})", list(operands))
}

pub(super) fn unary(operator: UnaryOperator, scalar: Scalar, operand: &str) -> String {
    match operator {
        UnaryOperator::Negate if scalar.kind == ScalarKind::Sint => {
            call("wgsl::negate", &[operand])
        }
        UnaryOperator::Negate => format!("(-{operand})"),
        UnaryOperator::LogicalNot => format!("(!{operand})"),
        UnaryOperator::BitwiseNot => format!("(~{operand})"),
    }
}

/// `scalar` is the left operand's type, and `known` the right's value if it is a constant `u32`.
pub(super) fn binary(
    operator: BinaryOperator,
    scalar: Scalar,
    [left, right]: [&str; 2],
    known: Option<u32>,
) -> String {
    use BinaryOperator::*;
    use ScalarKind::{Bool, Float, Sint, Uint};
    let plain = format!("({left} {} {right})", binary_operation_str(operator));
    let is_short_shift = known.is_some_and(|bits| bits < 8 * u32::from(scalar.width));
    let function = match (operator, scalar.kind) {
        (Add, Sint) => "wgsl::add",
        (Subtract, Sint) => "wgsl::subtract",
        (Multiply, Sint) => "wgsl::multiply",
        (Divide | Modulo, Uint) if known.is_some_and(|divisor| divisor != 0) => return plain,
        (Divide, Sint | Uint) => "wgsl::divide",
        (Modulo, Sint | Uint) => "wgsl::remainder",
        (Modulo, Float) => "wgsl::float_remainder",
        (ShiftLeft | ShiftRight, Uint) if is_short_shift => return plain,
        (ShiftLeft, _) => "wgsl::shift_left",
        (ShiftRight, _) => "wgsl::shift_right",
        // C++ would make the result an `int`.
        (And | InclusiveOr | ExclusiveOr, Bool) => return call("bool", &[plain]),
        _ => return plain,
    };
    call(function, &[left, right])
}

/// A float that is out of an integer type's range becomes the nearest float within it.
pub(super) fn convert(from: Scalar, to: Scalar, operand: &str) -> Result<String> {
    let bits = 8 * u32::from(to.width);
    let (least, end) = match (from.kind, to.kind) {
        (ScalarKind::Float, ScalarKind::Uint) => (0, 1i128 << bits),
        (ScalarKind::Float, ScalarKind::Sint) => (-1i128 << (bits - 1), 1 << (bits - 1)),
        _ => return Ok(call(scalar_name(to)?, &[operand])),
    };
    let [least, greatest] = match from {
        Scalar::F32 => [least as f32, (end as f32).next_down()].map(Literal::F32),
        _ => [least as f64, (end as f64).next_down().floor()].map(Literal::F64),
    };
    let clamped = call("wgsl::clamp", &[operand, &literal(least)?, &literal(greatest)?]);
    Ok(call(scalar_name(to)?, &[clamped]))
}

/// The prelude's name for a built-in function that treats each component of a vector alone.
pub(super) fn built_in(function: MathFunction) -> Result<String> {
    use MathFunction::*;
    let name = match function {
        Abs => "abs",
        Min => "min",
        Max => "max",
        Clamp => "clamp",
        Sign => "sign",
        Ceil => "ceil",
        Floor => "floor",
        Round => "round",
        Trunc => "trunc",
        Fma => "fma",
        Sqrt => "sqrt",
        InverseSqrt => "inverseSqrt",
        Ldexp => "ldexp",
        Exp => "exp",
        Exp2 => "exp2",
        Log => "log",
        Log2 => "log2",
        Pow => "pow",
        CountOneBits => "countOneBits",
        CountLeadingZeros => "countLeadingZeros",
        CountTrailingZeros => "countTrailingZeros",
        FirstLeadingBit => "firstLeadingBit",
        FirstTrailingBit => "firstTrailingBit",
        ReverseBits => "reverseBits",
        other => return Err(unsupported("a built-in function", other)),
    };
    Ok(format!("wgsl::{name}"))
}
