// Rows with many repeats, as meshes and stencils give: counts them or, with VALUES, fills them.
//
// A small workgroup takes a row, with all its lanes on one row of B. Columns come in blocks of
// MASK_BITS neighbours. A small hash table maps each block to a bitmask of its columns, and nearly every
// product finds its block at the first probe. Each bitmask then learns how many entries come before it,
// so a product's rank is one lookup, and a second pass adds the values already sorted.
//
// Counting cannot know beforehand whether a row has at most MOST_BITMASKS bitmasks; one with more is left
// in `leftovers` for another kernel. Filling takes only rows that fitted, with at most SUMS entries.

// `table` starts with room for the list of blocks and then, with SUMS_IN_TABLE, for the sums.
const KEYS_AT = TABLE - 2u * SLOTS;
const MASKS_AT = TABLE - SLOTS;

fn first_slot(block: u32) -> u32 {
    return hash_of(block, log2_up(SLOTS));
}

// Marks a column. Returns how many bitmasks that added, or more than there may be if it found no room.
fn mark_column(column: u32) -> u32 {
    let block = column / MASK_BITS;
    let bit = 1u << (column % MASK_BITS);
    var slot = first_slot(block);
    var found = atomicLoad(&table[KEYS_AT + slot]);
    let marks = atomicLoad(&table[MASKS_AT + slot]);
    var added = 0u;
    if found != block || (marks & bit) == 0u {
        for (var step = 0u; found != block && added == 0u; step++) {
            slot = (slot + step) % SLOTS;
            found = atomicLoad(&table[KEYS_AT + slot]);
            if found == NONE {
                found = claim(KEYS_AT + slot, block);
            }
            added = select(u32(found == NONE), SLOTS, step > MOST_BITMASKS);
        }
        atomicOr(&table[MASKS_AT + slot], bit);
    }
    return added;
}

// Marks the row's columns. Returns the number of its bitmasks, or NONE once that is over MOST_BITMASKS.
fn mark_row(task: Task) -> u32 {
    #unroll
    for (var turn = 0u; turn < LANE_SLOTS; turn++) {
        atomicStore(&table[KEYS_AT + turn * LANES + lane], NONE);
        atomicStore(&table[MASKS_AT + turn * LANES + lane], 0u);
    }
    workgroupBarrier();
    var added = 0u;
    for (var first = task.entries.start; first < task.entries.end; first += LANES) {
        let mine = load_left_entries(task, first);
        for (var owner = 0u; owner < min(LANES, task.entries.end - first); owner += ITEMS) {
            let lefts = broadcasts_from(owner, mine);
            let longest = as_uniform(lefts.longest);
            for (var done = 0u; done < longest; done += LANES) {
                var columns: array<u32, ITEMS>;
                #unroll
                for (var item = 0u; item < ITEMS; item++) {
                    columns[item] = NONE;
                    if lefts.items[item].used.start + done + lane < lefts.items[item].used.end {
                        columns[item] = b_column(lefts.items[item].used.start + done + lane);
                    }
                }
                #unroll
                for (var item = 0u; item < ITEMS; item++) {
                    if columns[item] != NONE {
                        added += mark_column(columns[item]);
                    }
                    reconverge();
                }
#if !VALUES
                if as_uniform(workgroup_sum(added)) > MOST_BITMASKS {
                    return NONE;
                }
#endif
            }
        }
    }
    return as_uniform(workgroup_sum(added));
}

#if VALUES
// The slot of a block that is in the table, but not in the first `skipped` (0 or 1) of its probes.
fn slot_of(block: u32, skipped: u32) -> u32 {
    var slot = (first_slot(block) + skipped) % SLOTS;
    for (var step = skipped + 1u; atomicLoad(&table[KEYS_AT + slot]) != block; step++) {
        slot = (slot + step) % SLOTS;
    }
    return slot;
}

// Lists the blocks, each with one less than its number of columns in the low bits.
fn list_blocks() {
    var records: array<u32, LANE_SLOTS>;
    var marks: array<u32, LANE_SLOTS>;
    var count = 0u;
    #unroll
    for (var turn = 0u; turn < LANE_SLOTS; turn++) {
        marks[turn] = atomicLoad(&table[MASKS_AT + turn * LANES + lane]);
        let block = atomicLoad(&table[KEYS_AT + turn * LANES + lane]);
        records[turn] = block * MASK_BITS + countOneBits(marks[turn]) - 1u;
        count += u32(marks[turn] != 0u);
    }
    var place = workgroup_scan(count).before;
    #unroll
    for (var turn = 0u; turn < LANE_SLOTS; turn++) {
        if marks[turn] != 0u {
            atomicStore(&table[place], records[turn]);
            place++;
        }
    }
    workgroupBarrier();
}

// Puts the number of entries before each block above its bitmask, and writes the row's columns.
fn rank_blocks(task: Task, bitmasks: u32) {
    for (var index = lane; index < bitmasks; index += LANES) {
        let mine = atomicLoad(&table[index]);
        var before = 0u;
        for (var other = 0u; other < bitmasks; other++) {
            let theirs = atomicLoad(&table[other]);
            before += select(0u, theirs % MASK_BITS + 1u, theirs < mine);
        }
        let slot = slot_of(mine / MASK_BITS, 0u);
        var marks = atomicLoad(&table[MASKS_AT + slot]);
        atomicStore(&table[MASKS_AT + slot], (before << MASK_BITS) | marks);
        for (var entry = task.output + before; marks != 0u; entry++) {
            c_pattern[params.c_columns + entry] = mine - mine % MASK_BITS + firstTrailingBit(marks);
            marks &= marks - 1u;
        }
    }
    workgroupBarrier();
}

fn add_products(lefts: Broadcasts, done: u32) {
    var columns: array<u32, ITEMS>;
    var values: array<Value, ITEMS>;
    #unroll
    for (var item = 0u; item < ITEMS; item++) {
        let index = lefts.items[item].used.start + done + lane;
        columns[item] = NONE;
        if index < lefts.items[item].used.end {
            columns[item] = b_column(index);
            values[item] = b_values[index];
        }
    }
    // Every block is in the table, and nearly always at its first slot: those lookups overlap.
    var found: array<u32, ITEMS>;
    var bitmasks: array<u32, ITEMS>;
    #unroll
    for (var item = 0u; item < ITEMS; item++) {
        let slot = first_slot(columns[item] / MASK_BITS);
        found[item] = atomicLoad(&table[KEYS_AT + slot]);
        bitmasks[item] = atomicLoad(&table[MASKS_AT + slot]);
    }
    #unroll
    for (var item = 0u; item < ITEMS; item++) {
        if columns[item] != NONE && found[item] != columns[item] / MASK_BITS {
            bitmasks[item] = atomicLoad(&table[MASKS_AT + slot_of(columns[item] / MASK_BITS, 1u)]);
        }
        reconverge();
    }
    #unroll
    for (var item = 0u; item < ITEMS; item++) {
        let rank = rank_in(bitmasks[item], columns[item] % MASK_BITS);
        if columns[item] != NONE {
            store_sum(rank, add(load_sum(rank), multiply(lefts.items[item].scale, values[item])));
        }
        workgroupBarrier();
    }
}

fn run(workgroup: u32) {
    let task = load_task(params.first_task + workgroup);
    let bitmasks = mark_row(task);
    list_blocks();
    rank_blocks(task, bitmasks);
    clear_sums(task.size);
    workgroupBarrier();
    for (var first = task.entries.start; first < task.entries.end; first += LANES) {
        let mine = load_left_entries(task, first);
        for (var owner = 0u; owner < min(LANES, task.entries.end - first); owner += ITEMS) {
            let lefts = broadcasts_from(owner, mine);
            let longest = as_uniform(lefts.longest);
            for (var done = 0u; done < longest; done += LANES) {
                add_products(lefts, done);
            }
        }
    }
    for (var rank = lane; rank < task.size; rank += LANES) {
        c_values[task.output + rank] = load_sum(rank);
    }
}
#else
fn run(workgroup: u32) {
    let index = params.first_task + workgroup;
    let task = load_task(index);
    let bitmasks = mark_row(task);
    if bitmasks == NONE {
        if lane == 0u {
            leftovers[atomicAdd(&totals[LEFTOVERS], 1u)] = index;
        }
        return;
    }
    var count = 0u;
    #unroll
    for (var turn = 0u; turn < LANE_SLOTS; turn++) {
        count += countOneBits(atomicLoad(&table[MASKS_AT + turn * LANES + lane]));
    }
    count = workgroup_sum(count);
    if lane == 0u {
        write_count(index, task, count, bitmasks);
    }
}
#endif
