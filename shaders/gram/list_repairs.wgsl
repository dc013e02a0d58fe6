// Lists the two rows of each long cell that is in doubt, once for each of its `cell_sums`. A lane a pair.
// The pair's note has the greatest exponents of its rows, in 16 bits each.

fn run(workgroup: u32) {
    let pair = workgroup * LANES + lane;
    if pair < params.pair_count {
        let cell = long_cells[params.first_item + pair / params.cell_sums];
        list_pair(pair, x_of_cell(cell), y_of_cell(cell), cell);
        let exponents = exponents_of(cell);
        dot_pairs[note_word(pair)] = (exponents.x << 16u) | exponents.y;
    }
}
