// Applies `formula` to each value of A and the value that the vector X has for its row or, with
// `by_column`, its column. A lane a value. Without a pattern, A has a value for every cell.

fn index_of(entry: u32) -> u32 {
    if params.has_pattern == 0u {
        return select(entry / params.cols, entry % params.cols, params.by_column != 0u);
    }
    if params.by_column != 0u {
        return a_pattern[params.a_columns + entry];
    }
    return row_number_of(entry);
}

fn run(workgroup: u32) {
    let entry = workgroup * LANES + lane;
    if entry < params.entries {
        let factor = x_values[params.x_first + index_of(entry) * params.x_stride];
        c_values[entry] = formula(a_values[entry], factor);
    }
}
