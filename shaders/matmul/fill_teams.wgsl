// Fills small tasks, a team each: sums their products in a hash table, then sorts its entries.
//
// The rules promise that a task has at most KEYS entries for each lane, and spans so few columns that a
// word holds one of them above the number of its slot.

var<workgroup> sums: array<Value, SLOTS>;

fn accumulate(task: Task) {
    #unroll
    for (var turn = 0u; turn < LANE_SLOTS; turn++) {
        atomicStore(&table[turn * LANES + lane], NONE);
        sums[turn * LANES + lane] = empty_sum();
    }
    var entry = task.entries.start;
    while any_lane(entry < task.entries.end) {
        var cursor = stage_entries(task, entry);
        while any_lane(has_steps(cursor)) {
            let steps = load_steps(&cursor, task.columns);
            let slots = insert_keys(steps).items;
            #unroll
            for (var item = 0u; item < ITEMS; item++) {
                if steps.keys[item] != NONE {
                    sums[slots[item]] = add(sums[slots[item]], multiply(staged_scales[steps.places[item]], steps.values[item]));
                }
                workgroupBarrier();
            }
        }
        entry += entries_taken(cursor);
    }
}

// Where a sorted key waits to be written. The lanes that read neighbouring keys use different banks.
fn word_of_key(item: u32, holder: u32) -> u32 {
    return item * LANES + (holder + item * (LANES / KEYS)) % LANES;
}

fn fill_task(task: Task, team_bits: u32) {
    accumulate(task);
    let keys = sorted_keys(team_bits);
    #unroll
    for (var item = 0u; item < KEYS; item++) {
        atomicStore(&table[word_of_key(item, lane)], keys.items[item]);
    }
    workgroupBarrier();
    for (var rank = team.member; rank < task.size; rank += team.width) {
        let key = atomicLoad(&table[word_of_key(rank % KEYS, team_word(rank / KEYS))]);
        c_pattern[params.c_columns + task.output + rank] = task.columns.start + (key >> slot_bits());
        c_values[task.output + rank] = sums[slot_in(key)];
    }
}

#if LISTED
fn run(workgroup: u32) {
    let group = find_task_group(workgroup);
    form_teams(group.team_bits);
    fill_task(task_of_team(group), group.team_bits);
}
#else
// An empty task in the place of a row of more than `most_entries`, which another kernel fills.
fn sized_task(rows: Range) -> Task {
    var task = task_of_team(rows);
    // A row of A that is empty here may be another part's.
    if length_of(task.entries) != 0u {
        task.size = c_pattern[task.output + 1u] - c_pattern[task.output];
        task.output = c_pattern[task.output];
    }
    if task.size > params.most_entries {
        return Task();
    }
    return task;
}

// A workgroup takes a row for each of 2^team_bits teams, and forms wider teams where one does not fit.
fn run(workgroup: u32) {
    var rows = front_of(Range(workgroup << params.team_bits, params.task_count), 1u << params.team_bits);
    var team_bits = params.team_bits;
    while rows.start < rows.end {
        form_teams(team_bits);
        let task = sized_task(rows);
        if any_lane(task.size > params.most_entries >> team_bits) {
            team_bits--;
            continue;
        }
        workgroupBarrier();
        fill_task(task, team_bits);
        rows.start += 1u << team_bits;
    }
}
#endif
