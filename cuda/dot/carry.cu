// Adds the carries of the launch before to their pairs' dots. A lane a carry, which stands for
// `tile_stride` tiles and belongs to the pair that the first of them starts in.

DEVICE void Kernel::run(u32 workgroup) {
    const auto index = workgroup * LANES + lane;
    u32 pair = NONE;
    Value sum = empty_sum();
    u32 matches = 0u;
    if (index < params.carries) {
        pair = dot_cuts[index * params.tile_stride].x;
        sum = dot_sums[params.first_carry + index];
        matches = dot_matches[params.first_carry + index];
    }
    const auto next_carry = params.first_carry + params.carries + workgroup;
    add_runs(pair, sum, matches, params.workgroups == 1u ? NONE : next_carry);
}
