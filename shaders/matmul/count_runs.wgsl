// Counts tasks among runs of rows, a team each, and their blocks of columns. If a team has too many
// blocks, the workgroup's tasks are left in `leftovers`.

// A table that is no fuller has room for ITEMS more steps.
const MOST_BLOCKS = SLOTS - ITEMS * LANES;

fn run(workgroup: u32) {
    let group = find_task_group(workgroup);
    form_teams(group.team_bits);
    let task = task_of_team(group);
    clear_blocks();
    var claimed = 0u;
    var blocks = 0u;
    var entry = task.entries.start;
    while any_lane(entry < task.entries.end) {
        var cursor = stage_entries(task, entry);
        while any_lane(has_steps(cursor)) {
            claimed += mark_blocks(load_steps(&cursor, task.columns));
            blocks = scan_team(claimed, group.team_bits).total;
            if any_lane(blocks > MOST_BLOCKS >> group.team_bits) {
                if lane < group.tasks {
                    leftovers[atomicAdd(&totals[LEFTOVERS], 1u)] = group.first_task + lane;
                }
                return;
            }
        }
        entry += entries_taken(cursor);
    }
    workgroupBarrier();
    var count = 0u;
    #unroll
    for (var turn = 0u; turn < LANE_SLOTS; turn++) {
        count += countOneBits(atomicLoad(&table[SLOTS + turn * LANES + lane]));
    }
    count = scan_team(count, group.team_bits).total;
    if lane < group.tasks {
        write_count(group.first_task + lane, task, count, blocks);
    }
}
