// Where values lie. `Value` is real: under a Hermitian matrix every coefficient is, so a complex column
// is taken as a real one of PARTS = 2 times the rows.

fn place_of(first: u32, stride: u32, row: u32, column: u32) -> u32 {
    return PARTS * (first + row / PARTS * stride + column) + row % PARTS;
}

// Partial sums come in planes, each with a row for each of a column's workgroups.
fn partial_place(plane: u32, group: u32, column: u32) -> u32 {
    return (plane * params.groups + group) * params.cols + column;
}
