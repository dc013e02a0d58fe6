// The partial sums of the long cells that are in doubt. A workgroup takes a tile of their merges, and
// a lane a share. A cell has a pair for each of its `cell_sums`.

fn run(workgroup: u32) {
    let start = dot_cuts[workgroup];
    let end = dot_cuts[workgroup + 1u];
    let share = workgroup * LANES + lane;
    var pair = NONE;
    var sum = empty_sum();
    if share < dot_pairs[params.pair_count] {
        pair = pair_of_share(share, Range(start.x, end.x + 1u));
        let rows = rows_of_pair(pair);
        let steps = front_of(Range(steps_before(share, pair), length_of(rows.a) + length_of(rows.b)), STEPS);
        // The tile's cuts keep the search among entries that its other lanes load too.
        var bounds = split_bounds(rows.a, rows.b, steps.start);
        if pair == start.x {
            bounds = Range(max(bounds.start, start.y - rows.a.start), min(bounds.end, steps.start - (start.z - rows.b.start)));
        }
        if pair == end.x {
            bounds.end = min(bounds.end, end.y - rows.a.start);
        }
        let note = dot_pairs[note_word(pair)];
        let sums = merge_sums(rows.a, rows.b, steps, bounds, vec2(note >> 16u, note & 0xffffu));
        let part = pair % params.cell_sums;
        sum = select(select(sums.z, sums.y, part == 1u), sums.x, part == 0u);
    }
    add_runs(pair, sum, 0u, params.first_carry + workgroup);
}
