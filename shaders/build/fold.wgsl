// Folds the values of each run of triplets through `formula`, from the left. A lane a run.
//
// Nothing says that the formula is associative, so a run cannot be split among lanes. A launch takes
// up to `turns` triplets of each run after the first `done`, and notes the longest that it left open.

fn triplet_value(index: u32) -> Value {
    return x_values[params.x_first + origins[index] * params.x_stride];
}

fn run(workgroup: u32) {
    let entry = workgroup * LANES + lane;
    if entry >= params.entries {
        return;
    }
    var whole = Range(starts[entry], params.triplets);
    if entry + 1u < params.entries {
        whole.end = starts[entry + 1u];
    }
    if length_of(whole) <= params.done {
        return;
    }
    var part = front_of(Range(whole.start + params.done, whole.end), params.turns);
    var value = Value(0);
    if params.done == 0u {
        value = triplet_value(part.start);
        part.start += 1u;
    } else {
        value = c_values[entry];
    }
    while length_of(part) >= ITEMS {
        var loaded: array<Value, ITEMS>;
        #unroll
        for (var item = 0u; item < ITEMS; item++) {
            loaded[item] = triplet_value(part.start + item);
        }
        #unroll
        for (var item = 0u; item < ITEMS; item++) {
            value = formula(value, loaded[item]);
        }
        part.start += ITEMS;
    }
    for (var index = part.start; index < part.end; index++) {
        value = formula(value, triplet_value(index));
    }
    c_values[entry] = value;
    if part.end != whole.end {
        atomicMax(&longest[0], length_of(whole));
    }
}
