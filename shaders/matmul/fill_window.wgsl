// Fills tasks whose columns are dense, a window of SUMS columns at a time. A workgroup a task.
//
// Every column of the window has a sum on chip and a bit that says whether a product fell on it; a
// bit's rank is the entry's place in C. A row with one entry in A is a scaled copy instead.

fn copy_row(task: Task) {
    let source = b_entries_of(task, task.entries.start).start;
    let scale = a_values[task.entries.start];
    for (var index = lane; index < task.size; index += LANES) {
        c_pattern[params.c_columns + task.output + index] = b_column(source + index);
        c_values[task.output + index] = add(empty_sum(), multiply(scale, b_values[source + index]));
    }
}

// Returns the number of entries.
fn fill_window(group: TaskGroup, window: Task) -> u32 {
    let span = length_of(window.columns);
    clear_sums(span);
    clear_bits(words_for(span));
    for (var skipped = 0u; skipped < length_of(window.entries); skipped += LANES) {
        var chunk = open_chunk(group, window, skipped, 0u);
        let products = as_uniform(chunk.products);
        for (var first = 0u; first < products; first += BATCH) {
            let batch = load_batch(&chunk, first);
            var slots: array<u32, ITEMS>;
            #unroll
            for (var item = 0u; item < ITEMS; item++) {
                slots[item] = batch.columns[item] - window.columns.start;
                if batch.entries[item] != NONE {
                    mark(slots[item]);
                }
            }
            add_batch(batch, slots, first, products);
        }
    }
    let count = rank_bits(words_for(span));
    for (var bit = lane; bit < span; bit += LANES) {
        if is_marked(bit) {
            let entry = window.output + rank_of(bit);
            c_pattern[params.c_columns + entry] = window.columns.start + bit;
            c_values[entry] = sums[bit];
        }
    }
    return count;
}

fn run(workgroup: u32) {
    let group = find_task_group(workgroup);
    let task = load_task(group.first_task);
    if length_of(task.entries) == 1u {
        copy_row(task);
        return;
    }
    var left = task.columns;
#if UNLISTED
    if task.size != 0u && params.cols > SUMS {
        left = workgroup_span(task.entries);
    }
#endif
    var done = 0u;
    while done < task.size && left.start < left.end {
        var window = narrowed(task, front_of(left, SUMS));
        window.output += done;
        done += fill_window(group, window);
        left.start = window.columns.end;
        workgroupBarrier();
    }
}
