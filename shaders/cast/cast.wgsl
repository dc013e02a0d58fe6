// Converts each cell of X to the type of Y, as Rust's `as` does. A lane a cell.
//
// Floats are told apart by their bits, in `x_words`, since a compiler may assume that none is NaN
// and a device may take tiny ones for zero.

#if FROM_FLOAT
// The high word without its sign, and odd if there are bits below it.
fn magnitude(place: u32) -> u32 {
#if WIDE_VALUES
    return (x_words[2u * place + 1u] & 0x7fffffffu) | min(x_words[2u * place], 1u);
#else
    return x_words[place] & 0x7fffffffu;
#endif
}
#endif

fn converted(place: u32) -> Target {
    let value = x_values[place];
#if TO_BOOL
#if FROM_FLOAT
    return Target(magnitude(place) != 0u);
#else
    return Target(value != Value(0));
#endif
#else
#if SATURATES
    if magnitude(place) > INFINITY_WORD {
        return Target(0);
    }
    if value <= Value(Target(LEAST_WORD)) {
        return Target(LEAST_WORD);
    }
    if value >= Value(GREATEST_WORD) {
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
