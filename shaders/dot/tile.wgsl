// The partial dot of each tile that lies within one pair. A workgroup a tile, and a lane a share.
//
// The tile's indices go to workgroup memory in coalesced loads: those of A, NONE, then those of B
// with one more that is only looked at. In a pair's last tile NONE pads B, so that every lane takes
// all its steps. Values of one word are loaded along with the indices, and take their place after the
// merge: workgroup memory limits how many tiles run at once, so it must not be held through a second
// wait for the device's memory.

const TILE = LANES * STEPS;

var<workgroup> staged: array<u32, TILE + 2u>;
var<workgroup> tile_matches: atomic<u32>;

// A lane's words of the tile, a workgroup apart.
struct Loads {
    words: array<u32, LOADS>,
}

// An index, and the bits of its value.
struct Loaded {
    index: u32,
    value: u32,
}

fn a_loaded(entry: u32) -> Loaded {
#if WIDE_VALUES
    return Loaded(a_index(entry), 0u);
#else
    return Loaded(a_index(entry), bitcast<u32>(a_values[entry]));
#endif
}

fn b_loaded(entry: u32) -> Loaded {
#if WIDE_VALUES
    return Loaded(b_index(entry), 0u);
#else
    return Loaded(b_index(entry), bitcast<u32>(b_values[entry]));
#endif
}

// The kernel is bound by its instructions, so a load that falls wholly within one operand takes a
// short way, which all lanes agree on.
fn load_tile(a: Range, b: Range, indices: ptr<function, Loads>, values: ptr<function, Loads>) {
    let b_slots = Range(length_of(a) + 1u, length_of(a) + 1u + length_of(b));
    let a_first = a.start + lane;
    let b_first = b.start - b_slots.start + lane;
    #unroll
    for (var load = 0u; load < LOADS; load++) {
        let first = load * LANES;
        var loaded = Loaded(NONE, 0u);
        if first + LANES <= length_of(a) {
            loaded = a_loaded(a_first + first);
        } else if first >= b_slots.start && first + LANES <= b_slots.end {
            loaded = b_loaded(b_first + first);
        } else {
            if first + lane < length_of(a) {
                loaded = a_loaded(a_first + first);
            }
            if first + lane >= b_slots.start && first + lane < b_slots.end {
                loaded = b_loaded(b_first + first);
            }
        }
        (*indices).words[load] = loaded.index;
        (*values).words[load] = loaded.value;
    }
}

// Every lane must call it.
fn stage(loads: Loads) {
    #unroll
    for (var load = 0u; load < LOADS; load++) {
        if load < STEPS || lane < 2u {
            staged[load * LANES + lane] = loads.words[load];
        }
    }
    workgroupBarrier();
}

// How many of the tile's first `steps` take from A.
fn staged_split(a_length: u32, steps: u32) -> u32 {
    var gap = Range(steps - min(steps, TILE - a_length), min(steps, a_length));
    while gap.start < gap.end {
        let middle = (gap.start + gap.end) / 2u;
        let takes_a = staged[middle] <= staged[a_length + steps - middle];
        gap = Range(select(gap.start, middle + 1u, takes_a), select(middle, gap.end, takes_a));
    }
    return gap.start;
}

// Every lane must call it.
fn staged_dot(a: Range, b: Range, values: Loads) -> Dot {
    let first_step = lane * STEPS;
    var a_slot = staged_split(length_of(a), first_step);
    var b_slot = length_of(a) + 1u + first_step - a_slot;
    var a_next = staged[a_slot];
    var b_next = staged[b_slot];
    // For each step, the slot of A that it matched, or NONE.
    var matched: array<u32, STEPS>;
    #unroll
    for (var step = 0u; step < STEPS; step++) {
        let takes_a = a_next <= b_next && a_next != NONE;
        matched[step] = select(NONE, a_slot, takes_a && a_next == b_next);
        a_slot += u32(takes_a);
        b_slot += u32(!takes_a);
        let next = staged[select(b_slot, a_slot, takes_a)];
        a_next = select(a_next, next, takes_a);
        b_next = select(next, b_next, takes_a);
    }
#if !WIDE_VALUES
    workgroupBarrier();
    stage(values);
#endif
    var dot = Dot(empty_sum(), 0u);
    #unroll
    for (var step = 0u; step < STEPS; step++) {
        if matched[step] != NONE {
            let b_place = first_step + step - matched[step];
#if WIDE_VALUES
            dot = with_match(dot, a.start + matched[step], b.start + b_place);
#else
            let product = multiply(bitcast<Value>(staged[matched[step]]), bitcast<Value>(staged[length_of(a) + 1u + b_place]));
            dot = Dot(add(dot.sum, product), dot.matches + 1u);
#endif
        }
    }
    return dot;
}

fn run(workgroup: u32) {
    let start = dot_cuts[workgroup];
    let end = dot_cuts[workgroup + 1u];
    if start.x != end.x {
        return;
    }
    let a = Range(start.y, end.y);
    let b = Range(start.z, end.w);
    var indices = Loads();
    var values = Loads();
    load_tile(a, b, &indices, &values);
    if lane == 0u {
        atomicStore(&tile_matches, 0u);
    }
    stage(indices);
    let share = staged_dot(a, b, values);
    let team_matches = team_sum(share.matches, TEAM);
    if lane % TEAM == 0u {
        atomicAdd(&tile_matches, team_matches);
    }
    let sum = workgroup_add(share.sum);
    if lane == 0u {
        dot_sums[params.first_carry + workgroup] = sum;
        dot_matches[params.first_carry + workgroup] = atomicLoad(&tile_matches);
    }
}
