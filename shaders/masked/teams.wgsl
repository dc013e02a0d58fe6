// Computes the dots of a bucket, with a team of 2^width_bits lanes for each. A team may be one lane.

#if MERGE
// Each lane takes an equal piece of the merge path.
fn share_of(a: Range, b: Range, member: u32, width: u32) -> Dot {
    let steps = length_of(a) + length_of(b);
    let piece = (steps + width - 1u) >> params.width_bits;
    return merge_dot(a, b, front_of(Range(min(member * piece, steps), steps), piece));
}
#endif

#if SEARCH
// The lanes stride over the short row, and search the long one.
fn share_of(a: Range, b: Range, member: u32, width: u32) -> Dot {
    return search_dot(a, b, length_of(a) > length_of(b), member, width);
}
#endif

#if GATHER
// The lanes stride over the sparse row, and gather from the dense one; or over both dense rows.
fn share_of(a: Range, b: Range, member: u32, width: u32) -> Dot {
    return gather_dot(a, b, Range(member, min(length_of(a), length_of(b))), width);
}
#endif

fn run(workgroup: u32) {
    let width = 1u << params.width_bits;
    let member = lane & (width - 1u);
    let pair = load_pair(params.first_dot + ((workgroup * LANES + lane) >> params.width_bits));
    let share = share_of(pair.a, pair.b, member, width);
    let whole = team_dot(share, width);
    if member == 0u {
        store_dot(pair.entry, whole);
    }
    tally_products(share.matches);
}
