// Counts the entries of tasks, by putting the columns of their products in a set on chip: a
// bitmap where the columns fit one, else a hash table.
//
// With SHARED, each task of the group has an equal slice of the table, and the rules promise that
// it fits. Without, a task too large for the table is counted in ranges of columns. With UNLISTED, a
// workgroup takes each row of A, and all the columns fit the bitmap.

const BITMAP_COLUMNS = TABLE * 32u;

struct Tally {
    // This lane's share of the distinct columns of its team's task.
    columns: u32,
    // Of the whole group, or NONE if the table overflowed.
    products: u32,
}

// The longest row of A in the group has `longest` entries.
fn count_columns(group: TaskGroup, task: Task, longest: u32, as_bitmap: bool, probes: u32) -> Tally {
    var words = TABLE >> group.team_bits;
    let bits = log2_up(words);
    var clear_end = TABLE;
    if as_bitmap {
        words = divide_up(length_of(task.columns), 1024u) * 32u;
        clear_end = words;
    }
    workgroupBarrier();
    for (var word = lane; word < clear_end; word += LANES) {
        atomicStore(&table[word], select(NONE, 0u, as_bitmap));
    }
    var overflowed = false;
    var all_products = 0u;
    for (var skipped = 0u; skipped < longest; skipped += team_width(group)) {
        var chunk = open_chunk(group, task, skipped, team_of_lane(group) << bits);
        let products = as_uniform(chunk.products);
        all_products += products;
        for (var first = 0u; first < products; first += BATCH) {
            let batch = load_batch(&chunk, first);
            if as_bitmap {
                #unroll
                for (var item = 0u; item < ITEMS; item++) {
                    if batch.entries[item] != NONE {
                        let bit = batch.columns[item] - task.columns.start;
                        // Neighbouring columns go to different words, so that lanes do not queue for one.
                        atomicOr(&table[(bit / 32u) ^ (bit % 32u)], 1u << (bit % 32u));
                    }
                }
            } else {
                #unroll
                for (var item = 0u; item < ITEMS; item++) {
                    if batch.entries[item] != NONE && !overflowed {
#if SHARED
                        let base = entry_tags[batch.entries[item]];
#else
                        let base = 0u;
#endif
                        overflowed = insert_key(batch.columns[item], base, bits, probes) == NONE;
                    }
                    reconverge();
                }
            }
        }
#if !SHARED
        if !as_bitmap && as_uniform(workgroup_max(u32(overflowed))) != 0u {
            return Tally(0u, NONE);
        }
#endif
    }
    workgroupBarrier();
    var count = 0u;
    if as_bitmap {
        for (var word = lane; word < words; word += LANES) {
            count += countOneBits(atomicLoad(&table[word]));
        }
    } else {
        // Each team starts at a different place in its slice, to stay in different memory banks.
        let base = team_of_lane(group) << bits;
        for (var turn = 0u; turn < TABLE / LANES; turn++) {
            let slot = (lane + turn * team_width(group)) & (words - 1u);
            count += u32(atomicLoad(&table[base + slot]) != NONE);
        }
    }
    return Tally(count, all_products);
}

#if SHARED
var<workgroup> team_counts: array<u32, MAX_TEAMS>;

fn run(workgroup: u32) {
    let group = find_task_group(workgroup);
    let task = task_of_lane(group);
    let longest = as_uniform(workgroup_max(length_of(task.entries)));
    // From the first task, so that the compiler can tell that all lanes agree.
    let span = length_of(load_task(group.first_task).columns);
    let as_bitmap = group.team_bits == 0u && span <= BITMAP_COLUMNS;
    let count = count_columns(group, task, longest, as_bitmap, NONE).columns;
    let before = workgroup_scan(count).before;
    let team = team_of_lane(group);
    if member_of_lane(group) == 0u {
        team_counts[team] = before;
    }
    workgroupBarrier();
    if member_of_lane(group) == team_width(group) - 1u && team < group.tasks {
        write_count(group.first_task + team, task, before + count - team_counts[team], NONE);
    }
}
#else
#if UNLISTED
fn run(workgroup: u32) {
    let task = load_task(workgroup);
    let length = length_of(task.entries);
    if length == 0u {
        return;
    }
    let share = count_columns(TaskGroup(workgroup, 1u, 0u), task, length, true, NONE);
    let count = workgroup_sum(share.columns);
    if lane == 0u {
        atomicStore(&row_entries[task.output], count);
        add_products(Wide(share.products, 0u));
    }
}
#else
fn count_in_ranges(group: TaskGroup, task: Task) -> Tally {
    var left = task.columns;
    // Ranges that would each fill half of the table, if the products were spread evenly.
    var width = length_of(left);
    if task.products > TABLE / 4u * 3u {
        width = max(BITMAP_COLUMNS, divide_up(width, divide_up(task.products, TABLE / 2u)));
    }
    var total = Tally();
    while left.start < left.end {
        let columns = front_of(left, width);
        let as_bitmap = length_of(columns) <= BITMAP_COLUMNS;
        let part = narrowed(task, columns);
        let share = count_columns(group, part, length_of(task.entries), as_bitmap, MOST_PROBES);
        if as_uniform(share.products) == NONE {
            width = max(BITMAP_COLUMNS, length_of(columns) / 2u);
            continue;
        }
        let count = as_uniform(workgroup_sum(share.columns));
        total.columns += count;
        total.products += share.products;
        left.start = columns.end;
        if count < TABLE / 4u {
            width = 2u * min(width, NONE / 2u);
        }
    }
    return total;
}

fn count_task(index: u32) {
    let task = load_task(index);
    var total = Tally();
    if length_of(task.entries) == 1u {
        total.columns = length_of(b_entries_of(task, task.entries.start));
        total.products = total.columns;
    } else {
        total = count_in_ranges(TaskGroup(index, 1u, 0u), task);
    }
    if lane == 0u {
        write_count(index, task, total.columns, select(NONE, total.products, task.piece != 0u));
    }
}

// A workgroup a task; those past `task_count` share out what the teams left over.
fn run(workgroup: u32) {
    var end = params.task_count;
    var stride = params.task_count;
    if workgroup >= params.task_count {
        end += as_uniform(atomicLoad(&totals[LEFTOVERS]));
        stride = params.workgroups - params.task_count;
    }
    for (var turn = workgroup; turn < end; turn += stride) {
        var index = params.first_task + turn;
        if turn >= params.task_count {
            index = as_uniform(leftovers[turn - params.task_count]);
        }
        count_task(index);
    }
}
#endif
#endif
