// Y = α·A·X + β·Y. A team takes a task and a tile of X's columns. Its lanes stand 2^breadth_bits
// abreast, a pack each, and 2^depth_bits deep; those in depth share the task's entries.
//
// A task is a row. With LISTED it comes from the schedule, whose classes each have a depth to suit
// their length, and may be a piece of a long row, whose sum goes to `partials`. With CARRY it adds
// up such a row's partial sums, in order.

// What a workgroup takes of one tile.
struct Share {
    tasks: Range,
    depth_bits: u32,
}

#if LISTED
// The classes come longest first; the one that is n from the end is at most 2^n deep.
fn find_share(group: u32) -> Share {
    let sizes = array(params.class_0, params.class_1, params.class_2, params.class_3, params.class_4, params.class_5, params.class_6, params.class_7);
    var share = Share();
    var first = 0u;
    var index = group;
    #unroll
    for (var bin = 0u; bin < CLASSES; bin++) {
        let depth_bits = min(CLASSES - 1u - bin, params.depth_bits);
        let task_bits = LANE_BITS - depth_bits - params.breadth_bits;
        let groups = (sizes[bin] + (1u << task_bits) - 1u) >> task_bits;
        if index < groups {
            share = Share(Range(first + (index << task_bits), first + sizes[bin]), depth_bits);
        }
        first += sizes[bin];
        // Past its own class the index wraps, and so matches no other.
        index -= groups;
    }
    return share;
}
#else
fn find_share(group: u32) -> Share {
    let task_bits = LANE_BITS - params.depth_bits - params.breadth_bits;
    return Share(Range(params.first_task + (group << task_bits), params.end_task), params.depth_bits);
}
#endif

fn store_row(row: u32, pack: u32, sums: Pack) {
    let place = params.y_first / PACK + row * (params.y_stride / PACK) + pack;
    var result = sums;
    var before = sums;
    if params.has_beta != 0u {
        before = unpack(y_values[place]);
    }
    #unroll
    for (var part = 0u; part < PACK; part++) {
        var value = dense_cell(sums.items[part]);
        if params.has_alpha != 0u {
            let alpha = value_of_parts(params.alpha_low, params.alpha_high, params.alpha_imaginary_low, params.alpha_imaginary_high);
            value = multiply(alpha, value);
        }
        if params.has_beta != 0u {
            let beta = value_of_parts(params.beta_low, params.beta_high, params.beta_imaginary_low, params.beta_imaginary_high);
            value = add(value, multiply(beta, before.items[part]));
        }
        result.items[part] = value;
    }
    y_values[place] = packed(result);
}

fn run(workgroup: u32) {
    var tile = 0u;
    if workgroup >= params.groups {
        tile = workgroup / params.groups;
    }
    let share = find_share(workgroup - tile * params.groups);
    let breadth = 1u << params.breadth_bits;
    let width = breadth << share.depth_bits;
    let task = share.tasks.start + (lane >> (params.breadth_bits + share.depth_bits));
    let pack = tile * breadth + (lane & (breadth - 1u));
    let rank = (lane & (width - 1u)) >> params.breadth_bits;
    let has_work = task < share.tasks.end && pack < params.packs;
    var entries = Range(0u, 0u);
    var row = task;
    if has_work {
#if SCHEDULED
        let listed = tasks[task];
        entries = Range(listed.x, listed.y);
        row = listed.z;
#else
        entries = Range(a_pattern[task], a_pattern[task + 1u]);
#endif
    }
    var sums = gather(Range(entries.start + rank, entries.end), 1u << share.depth_bits, pack);
    for (var mask = breadth; mask < width; mask *= 2u) {
        #unroll
        for (var part = 0u; part < PACK; part++) {
            sums.items[part] = add(sums.items[part], shuffle_value_xor(sums.items[part], mask));
        }
    }
    if !has_work || rank != 0u {
        return;
    }
#if LISTED
    if row == NONE {
        partials[task * params.packs + pack] = packed(sums);
        return;
    }
#endif
    store_row(row, pack, sums);
}
