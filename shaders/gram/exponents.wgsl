// What a repair reads from the table of norms.

// The greatest exponents of the cell's two rows.
fn exponents_of(cell: u32) -> vec2<u32> {
    let x_exponent = norms[norm_place(EXPONENT, x_row_of(cell))];
    return vec2(u32(x_exponent), u32(norms[norm_place(EXPONENT, params.first_y_norm + y_row_of(cell))]));
}
