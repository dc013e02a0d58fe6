// Counts small tasks, a team each, in a hash table or, where all the teams' columns fit one, a bitmap.
//
// A task may have more products than its part of the table has room for, in the hope that they repeat.
// With LISTED, only a task that has a workgroup to itself does, and if the hope fails it is left in
// `leftovers`. Without, the row is counted again by all the lanes, in ranges of columns if need be.

// A table that is no fuller has room for ITEMS more steps.
const MOST_COLUMNS = TABLE / 4u * 3u;

// Returns how many were new.
fn mark_keys(steps: Steps) -> u32 {
    var marked = 0u;
    #unroll
    for (var item = 0u; item < ITEMS; item++) {
        let key = steps.keys[item];
        let bit = u32(key != NONE) << (key % 32u);
        let word = select(team_word(key / 32u), lane, key == NONE);
        marked += u32((~atomicOr(&table[word], bit) & bit) != 0u);
    }
    return marked;
}

// This lane's shares of its team's task.
struct Tally {
    columns: u32,
    products: u32,
}

// Returns whether all the teams' columns fitted. If `is_doubtful`, it also gives up when the first
// steps find hardly a column twice.
fn count_columns(task: Task, team_bits: u32, is_doubtful: bool, tally: ptr<function, Tally>) -> bool {
    let as_bitmap = !any_lane(length_of(task.columns) > (32u * TABLE) >> team_bits);
    #unroll
    for (var turn = 0u; turn < LANE_SLOTS; turn++) {
        atomicStore(&table[turn * LANES + lane], select(NONE, 0u, as_bitmap));
    }
    *tally = Tally();
    var entry = task.entries.start;
    // The slots that the steps so far could have taken.
    var at_most = 0u;
    while any_lane(entry < task.entries.end) {
        var cursor = stage_entries(task, entry);
        while any_lane(has_steps(cursor)) {
            let steps = load_steps(&cursor, task.columns);
            // A list has the products already.
            if LISTED == 0u || (is_doubtful && at_most < TABLE / 4u) {
                #unroll
                for (var item = 0u; item < ITEMS; item++) {
                    (*tally).products += u32(steps.keys[item] != NONE);
                }
            }
            if as_bitmap {
                (*tally).columns += mark_keys(steps);
            } else {
                (*tally).columns += insert_keys(steps).claimed;
                at_most += ITEMS * LANES;
                if is_doubtful && at_most == TABLE / 4u {
                    let products = workgroup_sum((*tally).products);
                    if any_lane(workgroup_sum((*tally).columns) > products - products / 16u) {
                        return false;
                    }
                }
                if at_most > MOST_COLUMNS {
                    if any_lane(scan_team((*tally).columns, team_bits).total > MOST_COLUMNS >> team_bits) {
                        return false;
                    }
                }
            }
        }
        entry += entries_taken(cursor);
    }
    return true;
}

#if LISTED
fn run(workgroup: u32) {
    let group = find_task_group(workgroup);
    form_teams(group.team_bits);
    let task = task_of_team(group);
    var tally = Tally();
    let fits = count_columns(task, group.team_bits, any_lane(task.products > MOST_COLUMNS), &tally);
    let count = scan_team(tally.columns, group.team_bits).total;
    if lane < group.tasks {
        if fits {
            write_count(group.first_task + lane, task, count, NONE);
        } else {
            leftovers[atomicAdd(&totals[LEFTOVERS], 1u)] = group.first_task;
        }
    }
}
#else
// A workgroup takes `group_rows` rows, since all add to one count of products. It also counts, as
// LEFTOVERS, the rows of more than `most_entries`.
fn run(workgroup: u32) {
    var rows = front_of(Range(workgroup * params.group_rows, params.task_count), params.group_rows);
    // The rows before this one are counted alone.
    var alone_until = 0u;
    var left = Range(0u, params.cols);
    var width = params.cols;
    var knows_span = false;
    var total = Tally();
    while rows.start < rows.end {
        let team_bits = select(params.team_bits, 0u, rows.start < alone_until);
        form_teams(team_bits);
        var task = task_of_team(rows);
        let columns = front_of(left, width);
        task.columns = columns;
        var tally = Tally();
        workgroupBarrier();
        if !count_columns(task, team_bits, false, &tally) {
            if team_bits != 0u {
                alone_until = rows.start + (1u << team_bits);
            } else if knows_span {
                width = divide_up(length_of(columns), 2u);
            } else {
                left = workgroup_span(task.entries);
                knows_span = true;
            }
            continue;
        }
        let count = scan_team(tally.columns, team_bits).total;
        total = Tally(total.columns + count, total.products + tally.products);
        if knows_span {
            width = select(width, 2u * min(width, NONE / 2u), any_lane(count < TABLE / 4u));
        }
        left.start = columns.end;
        if left.start == left.end {
            if team.member == 0u && total.columns != 0u {
                atomicStore(&row_entries[task.output], total.columns);
                if total.columns > params.most_entries {
                    atomicAdd(&totals[LEFTOVERS], 1u);
                }
            }
            rows.start += 1u << team_bits;
            left = Range(0u, params.cols);
            width = params.cols;
            knows_span = false;
            total.columns = 0u;
        }
    }
    tally_products(total.products);
}
#endif
