// Stores what the symbolic phase finds for each task.

fn write_count(index: u32, task: Task, entries: u32, products: u32) {
    task_counts[2u * index] = entries;
    task_counts[2u * index + 1u] = products;
    for (var row = 0u; row < task.rows; row++) {
        atomicAdd(&row_entries[task.output + row], entries);
    }
}
