// Lists the cells of a panel whose row of X has at least `least_length` entries, and whose two rows
// have at least `least_steps`. With `only_doubts` it takes only those that `finish` has doubted.
//
// A lane takes 32 cells. Without LIST it counts them; with it, those counts have been scanned. So the
// list keeps the order of the cells, on which the bits of their sums depend.

fn run(workgroup: u32) {
    let word = workgroup * LANES + lane;
    let all_cells = params.rows * params.cols;
    if word >= divide_up(all_cells, 32u) {
        return;
    }
    var marks = NONE >> (32u - min(all_cells - 32u * word, 32u));
    if params.only_doubts != 0u {
        marks = doubts[1u + word];
    }
    var count = 0u;
    for (; marks != 0u; marks &= marks - 1u) {
        let cell = 32u * word + firstTrailingBit(marks);
        let length = length_of(x_of_cell(cell));
        if length >= params.least_length && length + length_of(y_of_cell(cell)) >= params.least_steps && !is_copy(cell) {
#if LIST
            long_cells[offsets[word] + count] = cell;
#endif
            count++;
        }
    }
#if !LIST
    counts[word] = count;
#endif
}
