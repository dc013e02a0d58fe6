// The entries of a cell's two rows. X is A here, and Y is B.

fn x_of_cell(cell: u32) -> Range {
    return Range(a_pattern[x_row_of(cell)], a_pattern[x_row_of(cell) + 1u]);
}

fn y_of_cell(cell: u32) -> Range {
    return Range(b_pattern[y_row_of(cell)], b_pattern[y_row_of(cell) + 1u]);
}
