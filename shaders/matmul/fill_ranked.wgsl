// Fills tasks whose columns are too sparse for a sum each, but not for a bit each. A workgroup a task.
//
// A first walk over the products marks a bitmap, whose ranks give the columns of C. A second adds each
// product to the sum of its rank, SUMS of them at a time. The rules promise that the span fits the bitmap.

// Returns the number of entries.
fn mark_columns(group: TaskGroup, task: Task) -> u32 {
    let words = words_for(length_of(task.columns));
    clear_bits(words);
    for (var skipped = 0u; skipped < length_of(task.entries); skipped += LANES) {
        var chunk = open_chunk(group, task, skipped, 0u);
        let products = as_uniform(chunk.products);
        for (var first = 0u; first < products; first += BATCH) {
            let batch = load_batch(&chunk, first);
            #unroll
            for (var item = 0u; item < ITEMS; item++) {
                if batch.entries[item] != NONE {
                    mark(batch.columns[item] - task.columns.start);
                }
            }
        }
    }
    return rank_bits(words);
}

fn write_columns(task: Task) {
    for (var word = lane; word < words_for(length_of(task.columns)); word += LANES) {
        let ranked = atomicLoad(&table[word]);
        var place = params.c_columns + task.output + (ranked >> MASK_BITS);
        for (var marks = ranked & ((1u << MASK_BITS) - 1u); marks != 0u; marks &= marks - 1u) {
            c_pattern[place] = task.columns.start + word * MASK_BITS + firstTrailingBit(marks);
            place++;
        }
    }
}

// The last of so many words that has no more than `rank` bits before it.
fn word_within(words: u32, rank: u32) -> u32 {
    var word = 0u;
    for (var left = words; left > 1u; left -= left / 2u) {
        word += select(0u, left / 2u, (atomicLoad(&table[word + left / 2u]) >> MASK_BITS) <= rank);
    }
    return as_uniform(word);
}

// Fills the values of these ranks, which are those of these columns of the task.
fn fill_ranks(group: TaskGroup, task: Task, columns: Range, ranks: Range) {
    clear_sums(length_of(ranks));
    for (var skipped = 0u; skipped < length_of(task.entries); skipped += LANES) {
        var chunk = open_chunk(group, narrowed(task, columns), skipped, 0u);
        let products = as_uniform(chunk.products);
        for (var first = 0u; first < products; first += BATCH) {
            let batch = load_batch(&chunk, first);
            var slots: array<u32, ITEMS>;
            #unroll
            for (var item = 0u; item < ITEMS; item++) {
                slots[item] = rank_of(batch.columns[item] - task.columns.start) - ranks.start;
            }
            add_batch(batch, slots, first, products);
        }
    }
    for (var slot = lane; slot < length_of(ranks); slot += LANES) {
        c_values[task.output + ranks.start + slot] = sums[slot];
    }
}

fn run(workgroup: u32) {
    let group = find_task_group(workgroup);
    let task = load_task(group.first_task);
    let count = mark_columns(group, task);
    write_columns(task);
    var columns = Range(task.columns.start, task.columns.start);
    var ranks = Range(0u, 0u);
    while ranks.end < count {
        columns = Range(columns.end, task.columns.end);
        ranks = Range(ranks.end, count);
        if length_of(ranks) > SUMS {
            let word = word_within(words_for(length_of(task.columns)), ranks.start + SUMS);
            columns.end = task.columns.start + word * MASK_BITS;
            ranks.end = as_uniform(atomicLoad(&table[word]) >> MASK_BITS);
        }
        fill_ranks(group, task, columns, ranks);
    }
}
