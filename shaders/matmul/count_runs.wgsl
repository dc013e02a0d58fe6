// Counts tasks among runs of rows, a team each, and their blocks of columns. A task with too many
// blocks is left in `leftovers`. The others go on: no task's kernel may depend on its company, which is arbitrary.

// A table that is no fuller has room for ITEMS more steps.
const MOST_BLOCKS = SLOTS - ITEMS * LANES;

fn run(workgroup: u32) {
    let group = find_task_group(workgroup);
    form_teams(group.team_bits);
    let task = task_of_team(group);
    clear_blocks();
    let most_blocks = MOST_BLOCKS >> group.team_bits;
    var claimed = 0u;
    var blocks = 0u;
    var entry = task.entries.start;
    while any_lane(entry < task.entries.end) {
        var cursor = stage_entries(task, entry);
        while any_lane(has_steps(cursor)) {
            claimed += mark_blocks(load_steps(&cursor, task.columns));
            blocks = scan_team(claimed, group.team_bits).total;
            if blocks > most_blocks {
                cursor.left = vec2(1u, 0u);
                cursor.stop = 0u;
            }
        }
        entry = select(entry + entries_taken(cursor), task.entries.end, blocks > most_blocks);
    }
    workgroupBarrier();
    var count = 0u;
    #unroll
    for (var turn = 0u; turn < LANE_SLOTS; turn++) {
        count += countOneBits(atomicLoad(&table[SLOTS + turn * LANES + lane]));
    }
    count = scan_team(count, group.team_bits).total;
    if lane < group.tasks {
        if blocks > most_blocks {
            leftovers[atomicAdd(&totals[LEFTOVERS], 1u)] = group.first_task + lane;
        } else {
            write_count(group.first_task + lane, task, count, blocks);
        }
    }
}
