// Adds the carries of the launch before to their pairs' dots. A lane a carry, which stands for
// `tile_stride` tiles and belongs to the pair that the first of them starts in.

fn run(workgroup: u32) {
    let index = workgroup * LANES + lane;
    var pair = NONE;
    var sum = empty_sum();
    var matches = 0u;
    if index < params.carries {
        pair = dot_cuts[index * params.tile_stride].x;
        sum = dot_sums[params.first_carry + index];
        matches = dot_matches[params.first_carry + index];
    }
    let next_carry = params.first_carry + params.carries + workgroup;
    add_runs(pair, sum, matches, select(next_carry, NONE, params.workgroups == 1u));
}
