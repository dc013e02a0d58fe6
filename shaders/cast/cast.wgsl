// Converts each cell of X to the type of Y, as Rust's `as` does. A lane a cell.

fn converted(place: u32) -> Target {
    let value = x_values[place];
#if TO_BOOL
    return Target(!is_zero(value));
#else
#if SATURATES
    if is_nan(value) {
        return Target(0);
    }
    if key_of(value) <= key_of(Value(Target(LEAST_WORD))) {
        return Target(LEAST_WORD);
    }
    if key_of(value) >= key_of(Value(GREATEST_WORD)) {
        return Target(GREATEST_WORD);
    }
#endif
    return Target(value);
#endif
}

fn run(workgroup: u32) {
    let cell = workgroup * LANES + lane;
    if cell < params.rows * params.cols {
        let row = cell / params.cols;
        let column = cell % params.cols;
        y_values[params.y_first + row * params.y_stride + column] = converted(params.x_first + row * params.x_stride + column);
    }
}
