// Stores what the symbolic phase finds for each task: its entries, and one detail. The detail of a
// piece is its products. That of a whole row is its blocks of columns if those were counted, else NONE.

fn write_count(index: u32, task: Task, entries: u32, detail: u32) {
    task_counts[2u * index] = entries;
    task_counts[2u * index + 1u] = detail;
    for (var row = 0u; row < task.rows; row++) {
        atomicAdd(&row_entries[task.output + row], entries);
    }
}
