// Fills runs of rows, a team each. A first walk marks the columns in blocks, which are sorted and learn
// how many entries come before them. In a second, one lookup gives a column's rank, and serves the
// products of up to RUN rows of A with up to RUN rows of B.
//
// The rules promise that a task has at most KEYS blocks for each lane, and its share of SUMS entries.
// `table` has a word for each of those.

var<workgroup> sums: array<Value, RUN * SUMS>;

fn mark_task(task: Task) {
    clear_blocks();
    var entry = task.entries.start;
    while any_lane(entry < task.entries.end) {
        var cursor = stage_entries(task, entry);
        while any_lane(has_steps(cursor)) {
            mark_blocks(load_steps(&cursor, task.columns));
        }
        entry += entries_taken(cursor);
    }
    workgroupBarrier();
}

// A lane's share of the blocks in order, each with its bitmask below the number of entries before it.
struct Ranked {
    keys: Keys,
    words: array<u32, KEYS>,
}

// It leaves each block's word in the table too.
fn rank_blocks(team_bits: u32) -> Ranked {
    var blocks: array<u32, LANE_SLOTS>;
    #unroll
    for (var turn = 0u; turn < LANE_SLOTS; turn++) {
        blocks[turn] = atomicLoad(&table[turn * LANES + lane]);
    }
    var ranked = Ranked();
    ranked.keys = sorted_keys(team_bits);
    #unroll
    for (var turn = 0u; turn < LANE_SLOTS; turn++) {
        atomicStore(&table[turn * LANES + lane], blocks[turn]);
    }
    var count = 0u;
    #unroll
    for (var item = 0u; item < KEYS; item++) {
        if ranked.keys.items[item] != NONE {
            ranked.words[item] = atomicLoad(&table[SLOTS + slot_in(ranked.keys.items[item])]);
        }
        count += countOneBits(ranked.words[item]);
    }
    var before = scan_team(count, team_bits).before;
    #unroll
    for (var item = 0u; item < KEYS; item++) {
        let marks = ranked.words[item];
        ranked.words[item] |= before << MASK_BITS;
        before += countOneBits(marks);
        if marks != 0u {
            atomicStore(&table[SLOTS + slot_in(ranked.keys.items[item])], ranked.words[item]);
        }
    }
    return ranked;
}

fn add_step(steps: Steps, item: u32, slot: u32) {
    #unroll
    for (var row = 0u; row < RUN; row++) {
        var sum = sums[row * SUMS + slot];
        #unroll
        for (var deep = 0u; deep < RUN; deep++) {
            let scale = staged_scales[row * STAGED + steps.places[item] + (deep << team.bits)];
            let more = add(sum, multiply(scale, steps.values[item * RUN + deep]));
            if deep < steps.depths[item] {
                sum = more;
            }
        }
        sums[row * SUMS + slot] = sum;
    }
}

fn accumulate(task: Task) {
    for (var rank = team.member; rank < task.size; rank += team.width) {
        #unroll
        for (var row = 0u; row < RUN; row++) {
            sums[row * SUMS + team_word(rank)] = empty_sum();
        }
    }
    var entry = task.entries.start;
    while any_lane(entry < task.entries.end) {
        var cursor = stage_entries(task, entry);
        while any_lane(has_steps(cursor)) {
            let steps = load_steps(&cursor, task.columns);
            let words = find_blocks(steps);
            #unroll
            for (var item = 0u; item < ITEMS; item++) {
                if steps.keys[item] != NONE {
                    add_step(steps, item, team_word(rank_in(words[item], steps.keys[item] % MASK_BITS)));
                }
                workgroupBarrier();
            }
        }
        entry += entries_taken(cursor);
    }
}

fn run(workgroup: u32) {
    let group = find_task_group(workgroup);
    form_teams(group.team_bits);
    let task = task_of_team(group);
    mark_task(task);
    let ranked = rank_blocks(group.team_bits);
    accumulate(task);
    #unroll
    for (var item = 0u; item < KEYS; item++) {
        let first = task.columns.start + (ranked.keys.items[item] >> slot_bits()) * MASK_BITS;
        var rank = ranked.words[item] >> MASK_BITS;
        for (var marks = ranked.words[item] % (1u << MASK_BITS); marks != 0u; marks &= marks - 1u) {
            atomicStore(&table[team_word(rank)], first + firstTrailingBit(marks));
            rank++;
        }
    }
    workgroupBarrier();
    for (var rank = team.member; rank < task.size; rank += team.width) {
        let column = atomicLoad(&table[team_word(rank)]);
        #unroll
        for (var row = 0u; row < RUN; row++) {
            if row < task.rows {
                let entry = task.output + row * task.size + rank;
                c_pattern[params.c_columns + entry] = column;
                c_values[entry] = sums[row * SUMS + team_word(rank)];
            }
        }
    }
}
