// Finds where each tile of TILE_SHARES shares starts, and where the last one ends. A lane a cut.
// shaders/dot/cuts.wgsl explains the method.

// Narrows the bounds of a split to about where it would be if the rows were spread alike. Each step of
// a search over long rows is a miss in every cache.
DEVICE Range Kernel::near_bounds(Range a, Range b, u32 steps) {
    auto gap = split_bounds(a, b, steps);
    const auto share = f32(length_of(a)) / f32(max(length_of(a) + length_of(b), 1u));
    const auto guess = min(max(u32(share * f32(steps)), gap.start), gap.end);
    for (u32 reach = 16u; reach < length_of(gap) / 16u; reach *= 16u) {
        // Below the gap these differences wrap, and are past its length.
        if (guess - reach - gap.start < length_of(gap)) {
            gap = narrowed_split(a, b, steps, gap, guess - reach);
        }
        if (guess + reach - gap.start < length_of(gap)) {
            gap = narrowed_split(a, b, steps, gap, guess + reach);
        }
    }
    return gap;
}

DEVICE void Kernel::run(u32 workgroup) {
    const auto cut = workgroup * LANES + lane;
    if (cut < params.tiles) {
        const auto share = cut * TILE_SHARES;
        const auto pair = pair_of_share(share, Range{0u, params.pair_count});
        const auto rows = rows_of_pair(pair);
        const auto steps = steps_before(share, pair);
        const auto from_a = merge_split(rows.a, rows.b, steps, near_bounds(rows.a, rows.b, steps));
        const auto b_entry = rows.b.start + steps - from_a;
        dot_cuts[cut] =
            vec4<u32>{pair, rows.a.start + from_a, b_entry, min(b_entry + 1u, rows.b.end)};
    } else if (cut == params.tiles) {
        const auto rows = rows_of_pair(params.pair_count - 1u);
        dot_cuts[cut] = vec4<u32>{params.pair_count - 1u, rows.a.end, rows.b.end, rows.b.end};
    }
}
