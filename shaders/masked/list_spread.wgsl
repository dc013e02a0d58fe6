// Lists the dots of a bucket as pairs of rows, to be spread over the device. A lane a dot.

fn run(workgroup: u32) {
    let pair = workgroup * LANES + lane;
    if pair < params.pair_count {
        let at = HEADER + DOT_WORDS * (params.first_item + pair);
        list_pair(pair, a_entries(dots[at + 1u]), b_entries(dots[at + 2u]), dots[at]);
    }
}
