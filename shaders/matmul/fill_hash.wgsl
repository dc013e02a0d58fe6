// Fills tasks of any kind: sums their products in a hash table on chip, then sorts the entries,
// which costs the entries and not the products. A workgroup a task.
//
// A task too large for the table is filled in ranges of columns, which narrow until they fit.

// The table is at most half full.
const CAPACITY = TABLE / 2u;

// Sums the task's products. Returns whether any found no room within `probes`.
fn accumulate(group: TaskGroup, task: Task, probes: u32) -> bool {
    workgroupBarrier();
    #unroll
    for (var turn = 0u; turn < LANE_SLOTS; turn++) {
        atomicStore(&table[turn * LANES + lane], NONE);
        sums[turn * LANES + lane] = empty_sum();
    }
    var overflowed = false;
    for (var skipped = 0u; skipped < length_of(task.entries); skipped += LANES) {
        var chunk = open_chunk(group, task, skipped, 0u);
        let products = as_uniform(chunk.products);
        for (var first = 0u; first < products; first += BATCH) {
            var batch = load_batch(&chunk, first);
            var slots: array<u32, ITEMS>;
            #unroll
            for (var item = 0u; item < ITEMS; item++) {
                if batch.entries[item] != NONE {
                    slots[item] = insert_key(batch.columns[item], 0u, log2_up(TABLE), probes);
                    if slots[item] == NONE {
                        overflowed = true;
                        batch.entries[item] = NONE;
                    }
                }
                reconverge();
            }
            add_batch(batch, slots, first, products);
        }
        if probes != NONE && as_uniform(workgroup_max(u32(overflowed))) != 0u {
            return true;
        }
    }
    return false;
}

// Packs the columns at the start of the table and their slots from CAPACITY on, if they fit.
// Returns how many there are.
fn pack_table() -> u32 {
    workgroupBarrier();
    var columns: array<u32, LANE_SLOTS>;
    var count = 0u;
    #unroll
    for (var turn = 0u; turn < LANE_SLOTS; turn++) {
        columns[turn] = atomicLoad(&table[turn * LANES + lane]);
        count += u32(columns[turn] != NONE);
    }
    let scan = workgroup_scan(count);
    var place = scan.before;
    if scan.total <= CAPACITY {
        #unroll
        for (var turn = 0u; turn < LANE_SLOTS; turn++) {
            if columns[turn] != NONE {
                atomicStore(&table[place], columns[turn]);
                atomicStore(&table[CAPACITY + place], turn * LANES + lane);
                place++;
            }
        }
    }
    workgroupBarrier();
    return as_uniform(scan.total);
}

// Writes the `count` packed entries in the order of their columns.
fn write_sorted(task: Task, count: u32) {
    var keys = Keys();
    var slots: array<u32, KEYS>;
    #unroll
    for (var item = 0u; item < KEYS; item++) {
        keys.items[item] = atomicLoad(&table[item * LANES + lane]) - task.columns.start;
        slots[item] = atomicLoad(&table[CAPACITY + item * LANES + lane]);
    }
    var ranks = Keys();
    rank_keys(keys, count, count, length_of(task.columns) - 1u, &ranks);
    #unroll
    for (var item = 0u; item < KEYS; item++) {
        if item * LANES + lane < count {
            atomicStore(&table[ranks.items[item]], keys.items[item]);
            atomicStore(&table[CAPACITY + ranks.items[item]], slots[item]);
        }
    }
    workgroupBarrier();
    for (var rank = lane; rank < count; rank += LANES) {
        let column = task.columns.start + atomicLoad(&table[rank]);
        c_pattern[params.c_columns + task.output + rank] = column;
        c_values[task.output + rank] = sums[atomicLoad(&table[CAPACITY + rank])];
    }
}

fn run(workgroup: u32) {
    let group = find_task_group(workgroup);
    let task = load_task(group.first_task);
    let fits = task.size <= CAPACITY;
    var left = task.columns;
    var width = length_of(left);
    if !fits {
        // Ranges that would each be three quarters full, if the entries were spread evenly.
        width = divide_up(width, divide_up(task.size, CAPACITY * 3u / 4u));
    }
    var done = 0u;
    while done < task.size && left.start < left.end {
        var part = narrowed(task, front_of(left, width));
        part.output += done;
        let overflowed = accumulate(group, part, select(MOST_PROBES, NONE, fits));
        let count = pack_table();
        if overflowed || count > CAPACITY {
            width = length_of(part.columns) / 2u;
            continue;
        }
        write_sorted(part, count);
        done += count;
        left.start = part.columns.end;
        if count < CAPACITY / 3u {
            width = 2u * min(width, NONE / 2u);
        }
    }
}
