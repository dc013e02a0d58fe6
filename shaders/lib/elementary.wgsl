// `exp`, `log` and `pow` of a real float, with IEEE 754's answers at zero, infinity and NaN.
//
// SPIR-V has none of them for f64, and WGSL's own for f32 leave those answers open.

// ln 2 comes in two parts, of which the first is short enough for its multiples to be exact.
#if WIDE_VALUES
const LN_2_HEAD = Value(0.6931471803691238);
const LN_2_TAIL = Value(1.9082149292705877e-10);
const EXP_RANGE = Value(750);
const EXP_TERMS = 13u;
const LOG_TERMS = 10u;
#else
const LN_2_HEAD = Value(0.693145751953125);
const LN_2_TAIL = Value(1.428606765330187e-6);
const EXP_RANGE = Value(105);
const EXP_TERMS = 7u;
const LOG_TERMS = 4u;
#endif
const EXPONENT_BIAS = TOP_EXPONENT / 2u;
// Whole powers below this are products, which are exact where the result fits.
const SHORT_POWER = 64u;

// WGSL refuses a constant that is not finite, but not a function's result.
fn with_bits(bits: Bits) -> Value {
    return bitcast<Value>(bits);
}

fn fraction_bits_of(value: Value) -> Bits {
    return magnitude_of(value) - (magnitude_of(value) & INFINITY_BITS);
}

// The exponent must be that of a normal value.
fn two_to_the(exponent: i32) -> Value {
    return with_bits(Bits(u32(exponent + i32(EXPONENT_BIAS))) << FRACTION_BITS);
}

// 2^n · e^r, with |r| about ln 2 / 2 at most, and Taylor's series for e^r.
fn exp_of(value: Value) -> Value {
    if is_nan(value) {
        return value;
    }
    if magnitude_of(value) > magnitude_of(EXP_RANGE) {
        return with_bits(select(INFINITY_BITS, Bits(0), has_sign(value)));
    }
    let n = round(f32(value) * f32(1.442695));
    let rest = fma(Value(n), -LN_2_TAIL, fma(Value(n), -LN_2_HEAD, value));
    var series = Value(1);
    for (var order = EXP_TERMS; order > 0u; order--) {
        series = fma(series, rest * (Value(1) / Value(order)), Value(1));
    }
    // 2^n goes in as two factors, since it may be out of range where the result is not.
    let first = i32(n) >> 1u;
    return series * two_to_the(first) * two_to_the(i32(n) - first);
}

// n · ln 2 + ln m, with m between 1/√2 and √2, and the series of 2 · artanh((m - 1) / (m + 1)) for ln m.
fn log_of(value: Value) -> Value {
    if is_zero(value) {
        return with_bits(SIGN_BIT | INFINITY_BITS);
    }
    if has_sign(value) {
        return with_bits(MAGNITUDE_BITS);
    }
    if exponent_of(value) == TOP_EXPONENT {
        return value;
    }
    let normal = lifted(value);
    var n = i32(exponent_of(normal)) - i32(EXPONENT_BIAS) - select(0, 64, is_subnormal(value));
    var m = with_bits(fraction_bits_of(normal) | bits_of(Value(1)));
    if m > Value(1.4142135) {
        m *= Value(0.5);
        n += 1;
    }
    let ratio = (m - Value(1)) / (m + Value(1));
    var series = Value(0);
    for (var term = LOG_TERMS; term > 0u; term--) {
        series = (series + Value(2) / Value(2u * term + 1u)) * (ratio * ratio);
    }
    return fma(Value(n), LN_2_HEAD, fma(ratio, Value(2) + series, Value(n) * LN_2_TAIL));
}

fn pow_of(base: Value, exponent: Value) -> Value {
    if is_zero(exponent) || are_equal(base, Value(1)) {
        return Value(1);
    }
    if !are_numbers(base, exponent) {
        return with_bits(MAGNITUDE_BITS);
    }
    // An exponent too large to have a units bit is whole and even, as an infinite one counts.
    var is_whole = exponent_of(exponent) >= EXPONENT_BIAS;
    var whole = Bits(SHORT_POWER);
    if is_whole && exponent_of(exponent) <= EXPONENT_BIAS + FRACTION_BITS {
        let shift = EXPONENT_BIAS + FRACTION_BITS - exponent_of(exponent);
        let significand = fraction_bits_of(exponent) | (Bits(1) << FRACTION_BITS);
        whole = significand >> shift;
        is_whole = (whole << shift) == significand;
    }
    if has_sign(base) && !is_whole && !is_zero(base) && exponent_of(base) != TOP_EXPONENT {
        return with_bits(MAGNITUDE_BITS);
    }
    var size = Value(1);
    if is_whole && whole < Bits(SHORT_POWER) && !has_sign(exponent) {
        var square = absolute(base);
        for (var bits = u32(whole); bits != 0u; bits /= 2u) {
            size *= select(Value(1), square, bits % 2u == 1u);
            square *= square;
        }
    } else if !are_equal(base, Value(-1)) {
        size = exp_of(product_of(exponent, log_of(absolute(base))));
    }
    return select(size, negated(size), has_sign(base) && is_whole && (whole & Bits(1)) != Bits(0));
}
