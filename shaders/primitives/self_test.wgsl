// Runs each workgroup and team operation, and a long loop, for the host to check.
// One workgroup; lane l writes RESULTS words from l · RESULTS on.

fn value_in(owner: u32) -> u32 {
    return (owner * params.multiplier) >> 24u;
}

// A float that differs from lane to lane, in an f64 in both of its words.
fn float_in(owner: u32) -> Value {
#if WIDE_VALUES
    return Value(owner) + Value(value_in(owner)) * Value(0x1p-40);
#else
    return Value(owner);
#endif
}

fn floats_arrive(other: u32) -> bool {
    let by_mask = shuffle_value_xor(float_in(lane), TEAM - 1u);
#if SUBGROUPS
    let by_index = subgroup_value(float_in(lane), other % subgroup_width);
#else
    let by_index = float_in(other);
#endif
    return by_mask == float_in(lane ^ (TEAM - 1u)) && by_index == float_in(other);
}

// The lanes leave this loop at different times, and must be together again for the shuffle.
fn after_a_split_loop(value: u32, at: u32) -> u32 {
    var walked = value;
    for (var turn = 0u; turn < value % 7u; turn++) {
        walked *= params.multiplier;
        results[at] = walked;
    }
    return shuffle_xor(walked, TEAM - 1u);
}

// Teams with unequal work shuffle in step, as they do in the kernels.
fn in_unequal_rounds(value: u32, rounds: u32) -> u32 {
    var sum = 0u;
    var left = rounds;
    while any_team(left > 0u) {
        let other = shuffle(value + left, left % TEAM, TEAM);
        if left > 0u {
            sum += other;
            left--;
        }
    }
    return sum;
}

fn run(workgroup: u32) {
    let value = value_in(lane);
    let scan = workgroup_scan(value);
    let least = team_min(value, TEAM);
    let at = lane * RESULTS;
    results[at] = scan.before;
    results[at + 1u] = scan.total;
    results[at + 2u] = workgroup_max(value);
    results[at + 3u] = least;
    results[at + 4u] = team_sum(value, TEAM / 2u);
    results[at + 5u] = u32(any_team(lane % TEAM == TEAM - 1u)) + 2u * u32(any_team(value == NONE));
    results[at + 6u] = shuffle(value, value % TEAM, TEAM);
    results[at + 7u] = u32(floats_arrive(lane - lane % TEAM + value % TEAM));
    results[at + 8u] = after_a_split_loop(value, at + 8u);
    results[at + 9u] = in_unequal_rounds(value, least % 5u);
#if SUBGROUPS
    results[at + 10u] = subgroup_width;
#endif
    if lane == 0u {
        var state = 1u;
        for (var turn = 0u; turn < params.turns; turn++) {
            state = state * params.multiplier + turn;
        }
        results[at + 11u] = state;
    }
}
