// The partial dots of pairs whose steps are the entries of the shorter row. Each is looked up in the
// other row: by a search or, with GATHER, in a dense row. A workgroup a tile.

// Looks up every `stride`th of these places of the shorter row.
fn look_up(rows: RowPair, places: Range, stride: u32) -> Dot {
#if GATHER
    return gather_dot(rows.a, rows.b, places, stride);
#else
    if length_of(rows.a) > length_of(rows.b) {
        return search_dot(rows.a, front_of(rows.b, places.end), true, places.start, stride);
    }
    return search_dot(front_of(rows.a, places.end), rows.b, false, places.start, stride);
#endif
}

fn run(workgroup: u32) {
    let candidates = Range(dot_cuts[workgroup].x, dot_cuts[workgroup + 1u].x + 1u);
    // Within one pair the lanes stride over the whole tile, so that their loads coalesce.
    let stride = select(1u, LANES, length_of(candidates) == 1u);
    let member = lane & (stride - 1u);
    let share = workgroup * LANES + lane - member;
    var pair = NONE;
    var partial = Dot(empty_sum(), 0u);
    if share < dot_pairs[params.pair_count] {
        pair = pair_of_share(share, candidates);
        let rows = rows_of_pair(pair);
        let steps = min(length_of(rows.a), length_of(rows.b));
        let places = front_of(Range(steps_before(share, pair), steps), stride * STEPS);
        partial = look_up(rows, Range(places.start + member, places.end), stride);
    }
    add_runs(pair, partial.sum, partial.matches, params.first_carry + workgroup);
}
