// Bins the counted tasks again, by their entries, and drops the empty ones. A lane a task.
// Without LIST it counts the tasks of each bin; with it, C's offsets are there, and it lists them.

fn run(workgroup: u32) {
    let index = workgroup * LANES + lane;
    var task = Task();
    var bitmasks = NONE;
    if index < params.task_count {
        task = load_task(index);
        task.size = task_counts[2u * index];
        if task.piece != 0u {
            task.products = task_counts[2u * index + 1u];
        } else {
            bitmasks = task_counts[2u * index + 1u];
        }
    }
#if LIST
    let place = place_in_bin(choose_bin(task, bitmasks), u32(task.size != 0u));
    if task.size != 0u {
        task.output = offsets[task.output];
        for (var earlier = 1u; earlier < task.piece; earlier++) {
            task.output += task_counts[2u * (index - earlier)];
        }
        listed[2u * place] = task_front(task);
        listed[2u * place + 1u] = task_back(task);
    }
#else
    count_in_bin(choose_bin(task, bitmasks), u32(task.size != 0u));
#endif
}
