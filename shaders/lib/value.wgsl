// What every kernel with a real scalar can ask of a `Value`. Complex ones have `complex.wgsl`,
// and floats of both kinds also have `part.wgsl`.
//
// Floats are tested and ordered by their bits. Metal and DXC compile with fast math, which may assume
// that no float is NaN or infinite, and many devices take a subnormal float for zero.

#if WIDE_VALUES
alias Bits = u64;
#else
alias Bits = u32;
#endif

// The value with this low and this high word of bits, as parameters carry it.
fn value_of(low: u32, high: u32) -> Value {
#if WIDE_VALUES
    return bitcast<Value>(Bits(low) | (Bits(high) << 32u));
#else
    return bitcast<Value>(low);
#endif
}

// A parameter that may be complex has the words of both its parts. A real one has only the first.
fn value_of_parts(low: u32, high: u32, imaginary_low: u32, imaginary_high: u32) -> Value {
    return value_of(low, high);
}

fn truth_of(holds: bool) -> Value {
    return Value(u32(holds));
}

// The number of a row or a column.
fn value_of_index(index: u32) -> Value {
#if LONG_INTEGERS
    return value_of(index, 0u);
#else
    return Value(index);
#endif
}

fn bits_of(value: Value) -> Bits {
    return bitcast<Bits>(value);
}

#if FLOAT_VALUES
// TOP_EXPONENT is the biased exponent of infinity and NaN.
#if WIDE_VALUES
alias Key = i64;
const FRACTION_BITS = 52u;
const TOP_EXPONENT = 0x7ffu;
#else
alias Key = i32;
const FRACTION_BITS = 23u;
const TOP_EXPONENT = 0xffu;
#endif

// The biased exponent, which is 0 for zero and for subnormal values.
fn exponent_of(value: Value) -> u32 {
    return u32(magnitude_of(value) >> FRACTION_BITS);
}

fn has_sign(value: Value) -> bool {
    return bits_of(value) >= SIGN_BIT;
}

fn is_nan(value: Value) -> bool {
    return magnitude_of(value) > INFINITY_BITS;
}

fn is_zero(value: Value) -> bool {
    return magnitude_of(value) == Bits(0);
}

fn negated(value: Value) -> Value {
    return negated_part(value);
}

fn absolute(value: Value) -> Value {
    return bitcast<Value>(magnitude_of(value));
}

// Keys compare as numbers do, so both zeros have the same.
fn key_of(value: Value) -> Key {
    let magnitude = bitcast<Key>(magnitude_of(value));
    return select(magnitude, -magnitude, has_sign(value));
}

// IEEE 754's total order: -0 comes before 0, and a NaN lies beyond the infinity of its sign.
fn total_key_of(value: Value) -> Key {
    return bitcast<Key>(select(bits_of(value), bits_of(value) ^ MAGNITUDE_BITS, has_sign(value)));
}
#else
alias Key = Value;

fn is_nan(value: Value) -> bool {
    return false;
}

fn is_zero(value: Value) -> bool {
    return value == Value(0);
}

fn key_of(value: Value) -> Key {
    return value;
}

fn total_key_of(value: Value) -> Key {
    return value;
}
#endif

fn are_numbers(one: Value, other: Value) -> bool {
    return !is_nan(one) && !is_nan(other);
}

fn are_equal(one: Value, other: Value) -> bool {
    return are_numbers(one, other) && key_of(one) == key_of(other);
}

// A NaN loses to any number, here and in `greater_of`.
fn lesser_of(one: Value, other: Value) -> Value {
    return select(one, other, is_nan(one) || (!is_nan(other) && total_key_of(other) < total_key_of(one)));
}

fn greater_of(one: Value, other: Value) -> Value {
    return select(one, other, is_nan(one) || (!is_nan(other) && total_key_of(other) > total_key_of(one)));
}

#if FLOAT_VALUES
// A device may take a subnormal operand for zero, though its product, quotient or root is far from
// that. These lift it into the normal range first, by a factor of LIFT.
fn is_subnormal(value: Value) -> bool {
    return exponent_of(value) == 0u && !is_zero(value);
}

fn lifted(value: Value) -> Value {
    let size = Value(magnitude_of(value)) * LIFTED_UNIT;
    return select(value, select(size, -size, has_sign(value)), is_subnormal(value));
}

// What undoes `lifted`.
fn lowering_of(value: Value) -> Value {
    return select(Value(1), Value(1) / LIFT, is_subnormal(value));
}

fn product_of(one: Value, other: Value) -> Value {
    if is_subnormal(one) || is_subnormal(other) {
        return lifted(one) * lifted(other) * lowering_of(one) * lowering_of(other);
    }
    return one * other;
}

fn quotient_of(one: Value, other: Value) -> Value {
    if is_subnormal(one) || is_subnormal(other) {
        return lifted(one) / lifted(other) * (lowering_of(one) / lowering_of(other));
    }
    return ratio_of(one, other);
}

fn root_of(value: Value) -> Value {
    return sqrt(lifted(value)) * select(Value(1), Value(0x1p-32), is_subnormal(value));
}
#endif
