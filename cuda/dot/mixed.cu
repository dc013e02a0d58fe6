// The partial dots of each tile that reaches into several pairs. A workgroup a tile; a lane finds its
// share's pair, and merges straight from the operands.

DEVICE void Kernel::run(u32 workgroup) {
    const auto candidates = Range{dot_cuts[workgroup].x, dot_cuts[workgroup + 1u].x + 1u};
    if (length_of(candidates) == 1u) {
        return;
    }
    const auto share = workgroup * LANES + lane;
    u32 pair = NONE;
    auto partial = Dot{empty_sum(), 0u};
    if (share < dot_pairs[params.pair_count]) {
        pair = pair_of_share(share, candidates);
        const auto rows = rows_of_pair(pair);
        const auto first_step = steps_before(share, pair);
        partial = merge_dot(rows.a, rows.b, Range{first_step, first_step + STEPS});
    }
    add_runs(pair, partial.sum, partial.matches, params.first_carry + workgroup);
}
