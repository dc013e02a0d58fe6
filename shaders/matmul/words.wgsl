// Rows with many repeats, as meshes and stencils give: counts them or, with VALUES, fills them.
//
// A small workgroup a row, with all its lanes on one row of B. The columns are kept as words of
// WORD_BITS neighbours in a small hash table, where nearly every product finds its word at the first
// probe. Each word then learns how many entries come before it, so a product's rank is one lookup,
// and a second pass adds the values already sorted.
//
// Counting cannot know beforehand whether a row has at most MOST_WORDS words; one with more is left
// in `leftovers` for another kernel. Filling takes only rows that fitted, with at most SUMS entries.

// `table` starts with room for the list of words and then, with SUMS_IN_TABLE, for the sums.
const KEYS_AT = TABLE - 2u * SLOTS;
const MARKS_AT = TABLE - SLOTS;

fn first_slot(word: u32) -> u32 {
    return hash_of(word, log2_up(SLOTS));
}

// Marks a column. Returns how many words that added, or more than there may be if it found no room.
fn mark_column(column: u32) -> u32 {
    let word = column / WORD_BITS;
    let bit = 1u << (column % WORD_BITS);
    var slot = first_slot(word);
    var found = atomicLoad(&table[KEYS_AT + slot]);
    let marks = atomicLoad(&table[MARKS_AT + slot]);
    var added = 0u;
    if found != word || (marks & bit) == 0u {
        for (var step = 0u; found != word && added == 0u; step++) {
            slot = (slot + step) % SLOTS;
            found = atomicLoad(&table[KEYS_AT + slot]);
            if found == NONE {
                found = claim(KEYS_AT + slot, word);
            }
            added = select(u32(found == NONE), SLOTS, step > MOST_WORDS);
        }
        atomicOr(&table[MARKS_AT + slot], bit);
    }
    return added;
}

// Marks the row's columns. Returns the number of its words, or NONE once that is over MOST_WORDS.
fn mark_row(task: Task) -> u32 {
    #unroll
    for (var turn = 0u; turn < LANE_SLOTS; turn++) {
        atomicStore(&table[KEYS_AT + turn * LANES + lane], NONE);
        atomicStore(&table[MARKS_AT + turn * LANES + lane], 0u);
    }
    workgroupBarrier();
    var added = 0u;
    for (var first = task.entries.start; first < task.entries.end; first += LANES) {
        let mine = hold(task, first);
        for (var owner = 0u; owner < min(LANES, task.entries.end - first); owner += ITEMS) {
            let group = group_from(owner, mine);
            let longest = as_uniform(group.longest);
            for (var done = 0u; done < longest; done += LANES) {
                var columns: array<u32, ITEMS>;
                #unroll
                for (var item = 0u; item < ITEMS; item++) {
                    columns[item] = NONE;
                    if group.items[item].used.start + done + lane < group.items[item].used.end {
                        columns[item] = b_column(group.items[item].used.start + done + lane);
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
                if as_uniform(workgroup_sum(added)) > MOST_WORDS {
                    return NONE;
                }
#endif
            }
        }
    }
    return as_uniform(workgroup_sum(added));
}

#if VALUES
// The slot of a word that is in the table, but not in the first `skipped` (0 or 1) of its probes.
fn slot_of(word: u32, skipped: u32) -> u32 {
    var slot = (first_slot(word) + skipped) % SLOTS;
    for (var step = skipped + 1u; atomicLoad(&table[KEYS_AT + slot]) != word; step++) {
        slot = (slot + step) % SLOTS;
    }
    return slot;
}

// Lists the words, each with one less than its number of columns in the low bits.
fn list_words() {
    var records: array<u32, LANE_SLOTS>;
    var marks: array<u32, LANE_SLOTS>;
    var count = 0u;
    #unroll
    for (var turn = 0u; turn < LANE_SLOTS; turn++) {
        marks[turn] = atomicLoad(&table[MARKS_AT + turn * LANES + lane]);
        let word = atomicLoad(&table[KEYS_AT + turn * LANES + lane]);
        records[turn] = word * WORD_BITS + countOneBits(marks[turn]) - 1u;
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

// Puts the number of entries before each word above its marks, and writes the row's columns.
fn rank_words(task: Task, words: u32) {
    for (var index = lane; index < words; index += LANES) {
        let mine = atomicLoad(&table[index]);
        var before = 0u;
        for (var other = 0u; other < words; other++) {
            let theirs = atomicLoad(&table[other]);
            before += select(0u, theirs % WORD_BITS + 1u, theirs < mine);
        }
        let slot = slot_of(mine / WORD_BITS, 0u);
        var marks = atomicLoad(&table[MARKS_AT + slot]);
        atomicStore(&table[MARKS_AT + slot], (before << WORD_BITS) | marks);
        for (var entry = task.output + before; marks != 0u; entry++) {
            c_pattern[params.c_columns + entry] = mine - mine % WORD_BITS + firstTrailingBit(marks);
            marks &= marks - 1u;
        }
    }
    workgroupBarrier();
}

fn add_group(group: Group, done: u32) {
    var columns: array<u32, ITEMS>;
    var values: array<Value, ITEMS>;
    #unroll
    for (var item = 0u; item < ITEMS; item++) {
        let index = group.items[item].used.start + done + lane;
        columns[item] = NONE;
        if index < group.items[item].used.end {
            columns[item] = b_column(index);
            values[item] = b_values[index];
        }
    }
    // Every word is in the table, and nearly always at its first slot: those lookups overlap.
    var found: array<u32, ITEMS>;
    var words: array<u32, ITEMS>;
    #unroll
    for (var item = 0u; item < ITEMS; item++) {
        let slot = first_slot(columns[item] / WORD_BITS);
        found[item] = atomicLoad(&table[KEYS_AT + slot]);
        words[item] = atomicLoad(&table[MARKS_AT + slot]);
    }
    #unroll
    for (var item = 0u; item < ITEMS; item++) {
        if columns[item] != NONE && found[item] != columns[item] / WORD_BITS {
            words[item] = atomicLoad(&table[MARKS_AT + slot_of(columns[item] / WORD_BITS, 1u)]);
        }
        reconverge();
    }
    #unroll
    for (var item = 0u; item < ITEMS; item++) {
        let rank = rank_in(words[item], columns[item] % WORD_BITS);
        if columns[item] != NONE {
            store_sum(rank, add(load_sum(rank), multiply(group.items[item].scale, values[item])));
        }
        workgroupBarrier();
    }
}

fn run(workgroup: u32) {
    let task = load_task(params.first_task + workgroup);
    let words = mark_row(task);
    list_words();
    rank_words(task, words);
    clear_sums(task.size);
    workgroupBarrier();
    for (var first = task.entries.start; first < task.entries.end; first += LANES) {
        let mine = hold(task, first);
        for (var owner = 0u; owner < min(LANES, task.entries.end - first); owner += ITEMS) {
            let group = group_from(owner, mine);
            let longest = as_uniform(group.longest);
            for (var done = 0u; done < longest; done += LANES) {
                add_group(group, done);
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
    let words = mark_row(task);
    if words == NONE {
        if lane == 0u {
            leftovers[atomicAdd(&totals[LEFTOVERS], 1u)] = index;
        }
        return;
    }
    var count = 0u;
    #unroll
    for (var turn = 0u; turn < LANE_SLOTS; turn++) {
        count += countOneBits(atomicLoad(&table[MARKS_AT + turn * LANES + lane]));
    }
    count = workgroup_sum(count);
    if lane == 0u {
        write_count(index, task, count, words);
    }
}
#endif
