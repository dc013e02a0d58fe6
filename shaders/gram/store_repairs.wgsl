// Puts the long cells that were in doubt in K, from their `cell_sums`. A lane a cell.

fn run(workgroup: u32) {
    let pair = (workgroup * LANES + lane) * params.cell_sums;
    if pair >= params.pair_count {
        return;
    }
    var sums = Sums(dot_sums[pair], Value(0), Value(0));
    if params.cell_sums > 1u {
        sums = Sums(sums.x, dot_sums[pair + 1u], dot_sums[pair + 2u]);
    }
    let cell = dot_pairs[target_word(pair)];
    store_with_image(cell, cell_of(sums, exponents_of(cell)));
}
