// Converts each cell of X to the type of Y, as Rust's `as` does. A lane a cell.
//
// `Value` and `Target` are real. A complex cell is two of them, so X_PARTS and Y_PARTS are 1 or 2.

fn converted(value: Value) -> Target {
#if SATURATES
#if TO_LONG
    let greatest = 0x7fffffffffffffffli;
    let least = -greatest - 1;
#else
    let greatest = Target(GREATEST_WORD);
    let least = Target(LEAST_WORD);
#endif
    if is_nan(value) {
        return Target(0);
    }
    if key_of(value) <= key_of(Value(least)) {
        return least;
    }
    if key_of(value) >= key_of(Value(greatest)) {
        return greatest;
    }
#endif
#if ZERO_EXTENDS
    // naga's SPIR-V would take the top bit of a `u32` for a sign on the way to an `i64`.
    return bitcast<Target>(u64(value));
#else
    return Target(value);
#endif
}

fn run(workgroup: u32) {
    let cell = workgroup * LANES + lane;
    if cell < params.rows * params.cols {
        let row = cell / params.cols;
        let column = cell % params.cols;
        let x = X_PARTS * (params.x_first + row * params.x_stride + column);
        let y = Y_PARTS * (params.y_first + row * params.y_stride + column);
        let real = x_values[x];
        var imaginary = Value(0);
        if X_PARTS == 2u {
            imaginary = x_values[x + 1u];
        }
#if TO_BOOL
        y_values[y] = Target(!(is_zero(real) && is_zero(imaginary)));
#else
        y_values[y] = converted(real);
        if Y_PARTS == 2u {
            y_values[y + 1u] = converted(imaginary);
        }
#endif
    }
}
