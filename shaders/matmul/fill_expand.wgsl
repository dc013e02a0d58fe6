// Fills tasks that have a lane for each entry of A, whatever their columns.
//
// The products are loaded once, into registers, and a trie ranks their columns. The one table then
// serves in turn for the trie, the columns and the sums, so a product costs four bytes on chip.
// Sums of f64 have an array of their own.
//
// With SHARED, the rules promise that the group's products are one batch. Without, a larger task is
// filled in ranges of columns, which narrow until they are.

// How a batch's columns become keys, and where its entries go.
struct Places {
    // What this lane's team adds to a column to make it a key.
    key_shift: u32,
    // The team writes the entries with these ranks, as far as there are any, from `output` on.
    ranks: Range,
    output: u32,
}

// Fills the open chunk, whose keys lie below `span`. Returns its entries, which are `most` at most.
fn fill_batch(group: TaskGroup, chunk: ptr<function, Chunk>, places: Places, span: u32, most: u32) -> u32 {
    let products = as_uniform((*chunk).products);
    let batch = load_batch(chunk, 0u);
    var keys = Keys();
    #unroll
    for (var item = 0u; item < ITEMS; item++) {
#if SHARED
        keys.items[item] = batch.columns[item] + entry_tags[batch.entries[item] % LANES];
#else
        keys.items[item] = batch.columns[item] + places.key_shift;
#endif
    }
    var ranks = Keys();
    let entries = rank_keys(keys, products, min(products, most), span - 1u, &ranks);
    let count = min(places.ranks.end, entries) - places.ranks.start;

    #unroll
    for (var item = 0u; item < ITEMS; item++) {
        if item * LANES + lane < products {
            atomicExchange(&table[ranks.items[item]], keys.items[item]);
        }
    }
    workgroupBarrier();
    for (var index = member_of_lane(group); index < count; index += team_width(group)) {
        let key = atomicLoad(&table[places.ranks.start + index]);
        c_pattern[params.c_columns + places.output + index] = key - places.key_shift;
    }
    workgroupBarrier();

    if entries == products {
        #unroll
        for (var item = 0u; item < ITEMS; item++) {
            if item * LANES + lane < products {
                store_sum(ranks.items[item], add(empty_sum(), batch.products[item]));
            }
        }
        workgroupBarrier();
    } else {
        clear_sums(entries);
        workgroupBarrier();
        add_batch(batch, ranks.items, 0u, products);
    }
    for (var index = member_of_lane(group); index < count; index += team_width(group)) {
        c_values[places.output + index] = load_sum(places.ranks.start + index);
    }
    return entries;
}

#if SHARED
fn run(workgroup: u32) {
    let group = find_task_group(workgroup);
    let task = task_of_lane(group);
    // Keys order the products by team, then by column.
    let is_last = member_of_lane(group) + 1u == team_width(group);
    let spans = workgroup_scan(select(0u, length_of(task.columns), is_last));
    let sizes = workgroup_scan(select(0u, task.size, is_last));
    let entries = as_uniform(sizes.total);
    if entries == 0u {
        return;
    }
    let key_shift = spans.before - task.columns.start;
    var chunk = open_chunk(group, task, 0u, key_shift);
    let places = Places(key_shift, Range(sizes.before, sizes.before + task.size), task.output);
    fill_batch(group, &chunk, places, as_uniform(spans.total), entries);
}
#else
// The width of a range that would nearly fill a batch, where this many products lie in `width`.
fn fitted_width(width: u32, products: u32) -> u32 {
    let ranges = divide_up(products, BATCH - BATCH / 16u);
    return select(divide_up(width, ranges), width, products <= BATCH);
}

fn run(workgroup: u32) {
    let group = find_task_group(workgroup);
    let task = load_task(group.first_task);
    var left = task.columns;
    var products_left = task.products;
    var width = fitted_width(length_of(left), products_left);
    var done = 0u;
    while done < task.size && left.start < left.end {
        let columns = front_of(left, width);
        var chunk = open_chunk(group, narrowed(task, columns), 0u, 0u);
        let products = as_uniform(chunk.products);
        if products > BATCH {
            width = fitted_width(length_of(columns), products);
            continue;
        }
        if products != 0u {
            let places = Places(0u - columns.start, Range(0u, NONE), task.output + done);
            done += fill_batch(group, &chunk, places, length_of(columns), task.size - done);
        }
        left.start = columns.end;
        products_left -= products;
        // Growing by at most four times keeps a dense stretch from starting every search anew.
        width = min(fitted_width(length_of(left), max(products_left, 1u)), 4u * min(width, NONE / 4u));
    }
}
#endif
