// The arithmetic of the kernel functions, and the table of what is known about each row.

#if FUSED
// The table, `norms`, has four planes. Each has a value for each row of X and, from `first_y_norm`
// on, for each row of Y. One matrix that is both has its rows there once.
//
// The row's length or, for the RBF, the square of that.
const NORM = 0u;
// The row's part in the doubt about a cell. For the RBF it bounds the error of the exponent. For the
// other functions it is 1 for a long row, and else 0. It is WILD for a row whose values are so large
// or so small that its sums mean nothing.
const SLACK = 1u;
// The number of entries, negated if any value is negative.
const ENTRIES = 2u;
// The greatest biased exponent of the values: at least 1, unless all are zero.
const EXPONENT = 3u;

#if WIDE_VALUES
const WILD = Value(0x1p1000);
const ROUNDING = Value(0x1p-53);
const LEAST_NORMAL = Value(0x1p-1022);
#else
const WILD = Value(0x1p120);
const ROUNDING = Value(0x1p-24);
const LEAST_NORMAL = Value(0x1p-126);
#endif

fn norm_place(plane: u32, row: u32) -> u32 {
    return plane * params.norm_rows + row;
}

// A bound on what one row adds to the error of ‖x‖² + ‖y‖² - 2 x·y, apart from the dot product's
// rounding. A team sums the squares, and any of them may underflow.
fn error_of_square(square: Value, entries: Value) -> Value {
    return square * (entries / Value(TEAM) + Value(10)) * ROUNDING + entries * Value(4) * LEAST_NORMAL;
}

fn integer_power(base: Value, exponent: u32) -> Value {
    var power = Value(1);
    var square = base;
    for (var bits = exponent; bits != 0u; bits /= 2u) {
        power *= select(Value(1), square, bits % 2u == 1u);
        square *= square;
    }
    return power;
}

// The exponent must be that of a normal value.
fn power_of_two(exponent: i32) -> Value {
    return bitcast<Value>(Bits(u32(exponent + i32(TOP_EXPONENT / 2u))) << FRACTION_BITS);
}

#if WIDE_VALUES
// SPIR-V has no exponential of an f64. This is 2^n · e^r, with |r| about ln 2 / 2 at most, and
// Taylor's series for e^r. The first part of ln 2 is short enough for its multiples to be exact.
fn exponential(exponent: Value) -> Value {
    let bounded = clamp(exponent, Value(-750), Value(750));
    let n = round(f32(bounded) * f32(1.442695));
    let coarse = fma(Value(n), Value(-0.6931471803691238), bounded);
    let r = fma(Value(n), Value(-1.9082149292705877e-10), coarse);
    var series = Value(1);
    #unroll
    for (var order = 0u; order < TAYLOR_ORDER; order++) {
        series = fma(series, r * (Value(1) / Value(TAYLOR_ORDER - order)), Value(1));
    }
    // 2^n goes in as two factors, since it may be out of range where the result is not.
    let half = i32(n) >> 1u;
    return series * power_of_two(half) * power_of_two(i32(n) - half);
}
#else
fn exponential(exponent: Value) -> Value {
    return exp(exponent);
}
#endif

fn cosine(dot: Value, lengths: Value) -> Value {
    return select(clamp(dot / lengths, Value(-1), Value(1)), Value(0), is_zero(lengths));
}

// The linear or the polynomial function.
fn function_of_dot(dot: Value) -> Value {
    if params.gram_function == POLYNOMIAL {
        let gamma = value_of(params.gamma_low, params.gamma_high);
        return integer_power(gamma * dot + value_of(params.coef0_low, params.coef0_high), params.degree);
    }
    return dense_cell(dot);
}
#endif
