// Counts small tasks, a team each, in a hash table or, where all the teams' columns fit one, a bitmap.
//
// The rules promise that a task which shares its workgroup fits. One that has a workgroup to itself
// may have more products, in the hope that they repeat. If they do not, it is left in `leftovers`.

// A table that is no fuller has room for ITEMS more steps.
const MOST_COLUMNS = TABLE / 4u * 3u;

fn mark_columns(steps: Steps, first_column: u32) -> u32 {
    var marked = 0u;
    #unroll
    for (var item = 0u; item < ITEMS; item++) {
        if steps.columns[item] != NONE {
            let place = steps.columns[item] - first_column;
            let bit = 1u << (place % 32u);
            marked += u32((atomicOr(&table[team_word(place / 32u)], bit) & bit) == 0u);
        }
    }
    return marked;
}

struct Tally {
    // Of the team's task, or NONE if they may not fit.
    columns: u32,
    // This lane's share.
    products: u32,
}

fn count_columns(task: Task, team_bits: u32, may_overflow: bool) -> Tally {
    let as_bitmap = !any_lane(length_of(task.columns) > (32u * TABLE) >> team_bits);
    #unroll
    for (var turn = 0u; turn < LANE_SLOTS; turn++) {
        atomicStore(&table[turn * LANES + lane], select(NONE, 0u, as_bitmap));
    }
    var tally = Tally();
    var entry = task.entries.start;
    while any_lane(entry < task.entries.end) {
        var cursor = stage_entries(task, entry);
        loop {
            let steps = load_steps(&cursor);
#if !LISTED
            #unroll
            for (var item = 0u; item < ITEMS; item++) {
                tally.products += u32(steps.columns[item] != NONE);
            }
#endif
            if as_bitmap {
                tally.columns += mark_columns(steps, task.columns.start);
            } else {
                tally.columns += insert_columns(steps).claimed;
                if may_overflow && as_uniform(workgroup_sum(tally.columns)) > MOST_COLUMNS {
                    return Tally(NONE, 0u);
                }
            }
            if !any_lane(has_steps(cursor)) {
                break;
            }
        }
        entry = cursor.entry;
    }
    return Tally(scan_team(tally.columns, team_bits).total, tally.products);
}

#if LISTED
fn run(workgroup: u32) {
    let group = find_task_group(workgroup);
    form_teams(group.team_bits);
    let task = task_of_team(group);
    let may_overflow = any_lane(group.team_bits == 0u && task.products > MOST_COLUMNS);
    let count = count_columns(task, group.team_bits, may_overflow).columns;
    if lane < group.tasks {
        if count == NONE {
            leftovers[atomicAdd(&totals[LEFTOVERS], 1u)] = group.first_task;
        } else {
            write_count(group.first_task + lane, task, count, NONE);
        }
    }
}
#else
// A workgroup takes `turns` groups of rows, since all of them add to one count of products.
fn run(workgroup: u32) {
    form_teams(params.team_bits);
    var products = 0u;
    for (var turn = 0u; turn < params.turns; turn++) {
        let task = task_of_team(workgroup * params.turns + turn);
        workgroupBarrier();
        let tally = count_columns(task, params.team_bits, false);
        products += tally.products;
        if team.member == 0u && tally.columns != 0u {
            atomicStore(&row_entries[task.output], tally.columns);
        }
    }
    tally_products(products);
}
#endif
