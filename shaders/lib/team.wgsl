// Operations within a team: `width` neighbouring lanes, where `width` is a power of two, no
// greater than TEAM, and the same for the whole workgroup.
//
// Teams that share a subgroup (or, without subgroups, a workgroup) must make each call together,
// so a loop that holds one runs while `any_team` has work.

#if SUBGROUPS
fn any_team(busy: bool) -> bool {
    return subgroupAny(busy);
}

fn shuffle_xor(value: u32, mask: u32) -> u32 {
    return subgroupShuffleXor(value, mask);
}

// The value of one member of this lane's team.
fn shuffle(value: u32, member: u32, width: u32) -> u32 {
    return subgroupShuffle(value, ((lane % subgroup_width) & ~(width - 1u)) + member);
}

#if LONG_INTEGERS
// Metal shuffles no 64-bit integer, and Vulkan only with a feature that wgpu does not ask for.
fn shuffle_value_xor(value: Value, mask: u32) -> Value {
    return value_of(shuffle_xor(u32(bits_of(value)), mask), shuffle_xor(u32(bits_of(value) >> 32u), mask));
}

fn subgroup_value(value: Value, member: u32) -> Value {
    return value_of(subgroupShuffle(u32(bits_of(value)), member), subgroupShuffle(u32(bits_of(value) >> 32u), member));
}
#else
#if VALUES
fn shuffle_value_xor(scalar: Value, mask: u32) -> Value {
    return subgroupShuffleXor(scalar, mask);
}

// The value of one member of this lane's subgroup.
fn subgroup_value(scalar: Value, member: u32) -> Value {
    return subgroupShuffle(scalar, member);
}
#endif
#endif
#else
var<workgroup> busy_teams: atomic<u32>;

fn any_team(busy: bool) -> bool {
    if lane == 0u {
        atomicStore(&busy_teams, 0u);
    }
    workgroupBarrier();
    if busy {
        atomicStore(&busy_teams, 1u);
    }
    workgroupBarrier();
    return as_uniform(atomicLoad(&busy_teams)) != 0u;
}

fn shuffle(value: u32, member: u32, width: u32) -> u32 {
    lane_values[lane] = value;
    workgroupBarrier();
    let other = lane_values[(lane & ~(width - 1u)) + member];
    workgroupBarrier();
    return other;
}

fn shuffle_xor(value: u32, mask: u32) -> u32 {
    return shuffle(value, lane ^ mask, LANES);
}

#if SEMIRING
var<workgroup> shuffled_values: array<Value, LANES>;

fn shuffle_value_xor(value: Value, mask: u32) -> Value {
    shuffled_values[lane] = value;
    workgroupBarrier();
    let other = shuffled_values[lane ^ mask];
    workgroupBarrier();
    return other;
}
#endif
#endif

fn team_min(value: u32, width: u32) -> u32 {
    var least = value;
    for (var mask = 1u; mask < width; mask *= 2u) {
        least = min(least, shuffle_xor(least, mask));
    }
    return least;
}

fn team_sum(value: u32, width: u32) -> u32 {
    var sum = value;
    for (var mask = 1u; mask < width; mask *= 2u) {
        sum += shuffle_xor(sum, mask);
    }
    return sum;
}

#if SEMIRING
// The sum in the semiring, always by the same tree.
fn team_add(value: Value, width: u32) -> Value {
    var sum = value;
    for (var mask = 1u; mask < width; mask *= 2u) {
        sum = add(sum, shuffle_value_xor(sum, mask));
    }
    return sum;
}
#endif
