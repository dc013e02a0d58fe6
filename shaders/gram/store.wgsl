// What the classic methods share: who takes a cell of K, and how it is stored. X is A here, and K
// holds `rows` of its rows from `a_first_row` on.

// The lanes that take a cell together.
fn cell_lanes() -> u32 {
#if IN_TEAMS
    return 1u << params.team_bits;
#else
    return 1u;
#endif
}

// The row of X. It is empty past the last, and if it is so long that its cells are filled afterwards.
fn x_entries_of(row: u32) -> Range {
    if row < params.rows {
        return a_row_unless_long(row);
    }
    return Range(0u, 0u);
}

// Adds up the shares of a cell's lanes, and stores the cell if K has it. Every lane must call it.
fn store_cell(share: Value, row: u32, column: u32) {
#if IN_TEAMS
    let sum = team_add(share, cell_lanes());
#else
    let sum = share;
#endif
    if row < params.rows && column < params.cols && lane % cell_lanes() == 0u {
        k_values[params.k_first + row * params.k_stride + column] = finish(sum, params.a_first_row + row, column);
    }
}
