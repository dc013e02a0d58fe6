// The pattern of the left operand, A. Rows count from `a_first_row`.

fn a_row(row: u32) -> Range {
    return Range(a_pattern[params.a_first_row + row], a_pattern[params.a_first_row + row + 1u]);
}

// The row, or an empty one if it is so long that other kernels take it.
fn a_row_unless_long(row: u32) -> Range {
    let entries = a_row(row);
    return front_of(entries, select(NONE, 0u, length_of(entries) > params.max_length));
}

fn a_column(entry: u32) -> u32 {
    return a_pattern[params.a_columns + entry];
}
