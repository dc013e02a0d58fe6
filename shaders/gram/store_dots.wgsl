// Finishes the spread dots, and puts them in their cells of K. A lane a cell.

fn run(workgroup: u32) {
    let pair = workgroup * LANES + lane;
    if pair >= params.pair_count {
        return;
    }
    let cell = dot_pairs[target_word(pair)];
    if cell != NONE {
        let place = params.k_first + cell / params.cols * params.k_stride + y_row_of(cell);
        k_values[place] = finish(dot_sums[pair], x_row_of(cell), y_row_of(cell));
    }
}
