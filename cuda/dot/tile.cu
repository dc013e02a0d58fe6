// The partial dot of each tile that lies within one pair. A workgroup a tile, and a lane a share.
// shaders/dot/tile.wgsl explains the method.

DEVICE Loaded Kernel::a_loaded(u32 entry) {
#if WIDE_VALUES
    return Loaded{a_index(entry), 0u};
#else
    return Loaded{a_index(entry), bitcast<u32>(a_values[entry])};
#endif
}

DEVICE Loaded Kernel::b_loaded(u32 entry) {
#if WIDE_VALUES
    return Loaded{b_index(entry), 0u};
#else
    return Loaded{b_index(entry), bitcast<u32>(b_values[entry])};
#endif
}

// The kernel is bound by its instructions, so a load that falls wholly within one operand takes a
// short way, which all lanes agree on.
DEVICE void Kernel::load_tile(Range a, Range b, Loads& indices, Loads& values) {
    const auto b_slots = Range{length_of(a) + 1u, length_of(a) + 1u + length_of(b)};
    const auto a_first = a.start + lane;
    const auto b_first = b.start - b_slots.start + lane;
#pragma unroll
    for (u32 load = 0u; load < LOADS; load++) {
        const auto first = load * LANES;
        auto loaded = Loaded{NONE, 0u};
        if (first + LANES <= length_of(a)) {
            loaded = a_loaded(a_first + first);
        } else if (first >= b_slots.start && first + LANES <= b_slots.end) {
            loaded = b_loaded(b_first + first);
        } else {
            if (first + lane < length_of(a)) {
                loaded = a_loaded(a_first + first);
            }
            if (first + lane >= b_slots.start && first + lane < b_slots.end) {
                loaded = b_loaded(b_first + first);
            }
        }
        indices.words[load] = loaded.index;
        values.words[load] = loaded.value;
    }
}

// Every lane must call it.
DEVICE void Kernel::stage(Loads loads) {
#pragma unroll
    for (u32 load = 0u; load < LOADS; load++) {
        if (load < STEPS || lane < 2u) {
            staged[load * LANES + lane] = loads.words[load];
        }
    }
    workgroupBarrier();
}

// How many of the tile's first `steps` take from A.
DEVICE u32 Kernel::staged_split(u32 a_length, u32 steps) {
    auto gap = Range{steps - min(steps, TILE - a_length), min(steps, a_length)};
    while (gap.start < gap.end) {
        const auto middle = (gap.start + gap.end) / 2u;
        const auto takes_a = staged[middle] <= staged[a_length + steps - middle];
        gap = Range{takes_a ? middle + 1u : gap.start, takes_a ? gap.end : middle};
    }
    return gap.start;
}

// Every lane must call it.
DEVICE Dot Kernel::staged_dot(Range a, Range b, Loads values) {
    const auto first_step = lane * STEPS;
    auto a_slot = staged_split(length_of(a), first_step);
    auto b_slot = length_of(a) + 1u + first_step - a_slot;
    auto a_next = staged[a_slot];
    auto b_next = staged[b_slot];
    // For each step, the slot of A that it matched, or NONE.
    u32 matched[STEPS] = {};
#pragma unroll
    for (u32 step = 0u; step < STEPS; step++) {
        const auto takes_a = a_next <= b_next && a_next != NONE;
        matched[step] = takes_a && a_next == b_next ? a_slot : NONE;
        a_slot += u32(takes_a);
        b_slot += u32(!takes_a);
        const auto next = staged[(takes_a ? a_slot : b_slot)];
        a_next = takes_a ? next : a_next;
        b_next = takes_a ? b_next : next;
    }
#if !WIDE_VALUES
    workgroupBarrier();
    stage(values);
#endif
    auto dot = Dot{empty_sum(), 0u};
#pragma unroll
    for (u32 step = 0u; step < STEPS; step++) {
        if (matched[step] != NONE) {
            const auto b_place = first_step + step - matched[step];
#if WIDE_VALUES
            dot = with_match(dot, a.start + matched[step], b.start + b_place);
#else
            const auto product = multiply(bitcast<Value>(staged[matched[step]]),
                                          bitcast<Value>(staged[length_of(a) + 1u + b_place]));
            dot = Dot{add(dot.sum, product), dot.matches + 1u};
#endif
        }
    }
    return dot;
}

DEVICE void Kernel::run(u32 workgroup) {
    const auto start = dot_cuts[workgroup];
    const auto end = dot_cuts[workgroup + 1u];
    if (start.x != end.x) {
        return;
    }
    const auto a = Range{start.y, end.y};
    const auto b = Range{start.z, end.w};
    auto indices = Loads{};
    auto values = Loads{};
    load_tile(a, b, indices, values);
    if (lane == 0u) {
        tile_matches = 0u;
    }
    stage(indices);
    const auto share = staged_dot(a, b, values);
    const auto team_matches = team_sum(share.matches, TEAM);
    if (lane % TEAM == 0u) {
        atomicAdd(&tile_matches, team_matches);
    }
    const auto sum = workgroup_add(share.sum);
    if (lane == 0u) {
        dot_sums[params.first_carry + workgroup] = sum;
        dot_matches[params.first_carry + workgroup] = tile_matches;
    }
}
