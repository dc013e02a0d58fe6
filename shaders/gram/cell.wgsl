// The cells of a panel, which are numbered row after row.

// The row of X that a cell has.
fn x_row_of(cell: u32) -> u32 {
    return params.a_first_row + cell / params.cols;
}

// The row of Y that a cell has.
fn y_row_of(cell: u32) -> u32 {
    return cell % params.cols;
}

// Whether the panel is symmetric, and has the cell's image across the diagonal too.
fn has_image(cell: u32) -> bool {
    return params.is_symmetric != 0u && y_row_of(cell) - params.a_first_row < params.rows;
}

// A cell below the diagonal takes the value of its image.
fn is_copy(cell: u32) -> bool {
    return has_image(cell) && y_row_of(cell) < x_row_of(cell);
}
