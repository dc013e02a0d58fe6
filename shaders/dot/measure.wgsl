// Looks up the two rows of each pair, and counts the pair's shares. A lane a pair.

fn run(workgroup: u32) {
    let pair = workgroup * LANES + lane;
    if pair >= params.pair_count {
        return;
    }
    let a_slot = x_slots[params.first_x_slot + pair];
    let b_slot = y_slots[params.first_y_slot + pair];
    var a = Range(0u, 0u);
    var b = Range(0u, 0u);
    if a_slot != NONE && b_slot != NONE {
        a = Range(a_pattern[a_slot], a_pattern[a_slot + 1u]);
        b = Range(b_pattern[b_slot], b_pattern[b_slot + 1u]);
    }
    write_pair(pair, a, b, merge_steps(a, b));
}
