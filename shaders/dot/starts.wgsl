// Finds the pair in which each tile of TILE_SHARES shares starts, and the last pair. A lane a cut.
// Where rows are not merged, that is all there is to a cut.

fn run(workgroup: u32) {
    let cut = workgroup * LANES + lane;
    if cut < params.tiles {
        dot_cuts[cut] = vec4(pair_of_share(cut * TILE_SHARES, Range(0u, params.pair_count)), 0u, 0u, 0u);
    } else if cut == params.tiles {
        dot_cuts[cut] = vec4(params.pair_count - 1u, 0u, 0u, 0u);
    }
}
