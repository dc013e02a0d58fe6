// Applies `formula` to each value of A and the value that the vector X has for its row or, with
// `by_column`, its column. The only value of an X of one row serves them all. A lane a value.

fn index_of(entry: u32) -> u32 {
    if params.by_column != 0u {
        return column_at(entry);
    }
    return row_at(entry);
}

fn run(workgroup: u32) {
    let entry = workgroup * LANES + lane;
    if entry < params.entries {
        let factor = x_values[params.x_first + min(index_of(entry), params.last_index) * params.x_stride];
        c_values[entry] = formula(a_values[entry], factor);
    }
}
