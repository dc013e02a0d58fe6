// Fills small tasks, a team each: sums their products in a hash table, then sorts its entries.
//
// The rules promise that a task leaves a slot free, has at most KEYS entries for each lane, and
// spans so few columns that a word holds one of them above the number of its slot.

// Each of the task's rows has a sum for each slot.
var<workgroup> sums: array<Value, RUN * TABLE>;

fn add_step(steps: Steps, item: u32, slot: u32) {
    #unroll
    for (var row = 0u; row < RUN; row++) {
        var sum = sums[row * TABLE + slot];
        #unroll
        for (var deep = 0u; deep < RUN; deep++) {
            let scale = staged_scales[row * STAGED + steps.places[item] + (deep << team.bits)];
            let more = add(sum, multiply(scale, steps.values[item * RUN + deep]));
#if RUNS
            if deep < steps.depths[item] {
                sum = more;
            }
#else
            sum = more;
#endif
        }
        sums[row * TABLE + slot] = sum;
    }
}

fn accumulate(task: Task) {
    #unroll
    for (var turn = 0u; turn < LANE_SLOTS; turn++) {
        atomicStore(&table[turn * LANES + lane], NONE);
        #unroll
        for (var row = 0u; row < RUN; row++) {
            sums[row * TABLE + turn * LANES + lane] = empty_sum();
        }
    }
    var entry = task.entries.start;
    while any_lane(entry < task.entries.end) {
        var cursor = stage_entries(task, entry);
        loop {
            let steps = load_steps(&cursor, task.columns);
            let slots = insert_keys(steps);
            #unroll
            for (var item = 0u; item < ITEMS; item++) {
                if steps.keys[item] != NONE {
                    add_step(steps, item, slots.items[item]);
                }
                workgroupBarrier();
            }
            if !any_lane(has_steps(cursor)) {
                break;
            }
        }
        entry += entries_taken(cursor);
    }
}

fn slot_bits() -> u32 {
    return log2_up(TABLE) - team.bits;
}

// The column in the lane's slot of this turn, above the slot's number. It is NONE if that is free.
fn key_in(turn: u32) -> u32 {
    let column = atomicLoad(&table[turn * LANES + lane]);
    return select((column << slot_bits()) + turn * team.width + team.member, NONE, column == NONE);
}

#if PACKS_KEYS
fn load_keys(task: Task, team_bits: u32) -> Keys {
    var found: array<u32, LANE_SLOTS>;
    var count = 0u;
    #unroll
    for (var turn = 0u; turn < LANE_SLOTS; turn++) {
        found[turn] = key_in(turn);
        count += u32(found[turn] != NONE);
    }
    var place = team_word(scan_team(count, team_bits).before);
    workgroupBarrier();
    #unroll
    for (var turn = 0u; turn < LANE_SLOTS; turn++) {
        if found[turn] != NONE {
            atomicStore(&table[place], found[turn]);
            place += 1u << team.bits;
        }
    }
    workgroupBarrier();
    var keys = Keys();
    #unroll
    for (var item = 0u; item < KEYS; item++) {
        let key = atomicLoad(&table[item * LANES + lane]);
        keys.items[item] = select(NONE, key, item * team.width + team.member < task.size);
    }
    return keys;
}
#else
fn load_keys(task: Task, team_bits: u32) -> Keys {
    var keys = Keys();
    #unroll
    for (var item = 0u; item < KEYS; item++) {
        keys.items[item] = key_in(item);
    }
    return keys;
}
#endif

// Where a sorted key waits to be written. The lanes that read neighbouring keys use different banks.
fn word_of_key(item: u32, holder: u32) -> u32 {
    return item * LANES + (holder + item * (LANES / KEYS)) % LANES;
}

fn fill_task(task: Task, team_bits: u32) {
    accumulate(task);
    workgroupBarrier();
    var keys = load_keys(task, team_bits);
    sort_keys(&keys, team_bits);
    workgroupBarrier();
    #unroll
    for (var item = 0u; item < KEYS; item++) {
        atomicStore(&table[word_of_key(item, lane)], keys.items[item]);
    }
    workgroupBarrier();
    for (var rank = team.member; rank < task.size; rank += team.width) {
        let key = atomicLoad(&table[word_of_key(rank % KEYS, team_word(rank / KEYS))]);
        let slot = team_word(key & ((1u << slot_bits()) - 1u));
        #unroll
        for (var row = 0u; row < RUN; row++) {
            if row == 0u || row < task.rows {
                let entry = task.output + row * task.size + rank;
                c_pattern[params.c_columns + entry] = task.columns.start + (key >> slot_bits());
                c_values[entry] = sums[row * TABLE + slot];
            }
        }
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
