// Bins the counted tasks again, by their entries, and drops the empty ones. A lane a task.
// A run becomes a task for each of its rows, unless its kernel takes runs.
// Without LIST it counts the tasks of each bin; with it, C's offsets are there, and it lists them.

fn run(workgroup: u32) {
    let index = workgroup * LANES + lane;
    var task = Task();
    var blocks = NONE;
    if index < params.task_count {
        task = load_task(index);
        task.size = task_counts[2u * index];
        if task.piece != 0u {
            task.products = task_counts[2u * index + 1u];
        } else {
            blocks = task_counts[2u * index + 1u];
        }
    }
    let choice = choose_bin(task, blocks);
    let count = select(select(task.rows, 1u, choice.takes_runs), 0u, task.size == 0u);
#if LIST
    let place = place_in_bin(choice.bin, count);
    var before = 0u;
    for (var earlier = 1u; earlier < task.piece && count != 0u; earlier++) {
        before += task_counts[2u * (index - earlier)];
    }
    let first_row = task.output;
    for (var row = 0u; row < count; row++) {
        task.output = offsets[first_row + row] + before;
        listed[2u * (place + row)] = task_front(task);
        listed[2u * (place + row) + 1u] = task_back(task);
        task.entries = Range(task.entries.end, task.entries.end + length_of(task.entries));
    }
#else
    count_in_bin(choice.bin, count);
#endif
}
