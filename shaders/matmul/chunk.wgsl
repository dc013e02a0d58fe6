// Opens chunks of the rows of a workgroup's tasks, for the walk over their products.

// The entries of B that an entry of A meets in this task.
fn b_entries_of(task: Task, entry: u32) -> Range {
    let entries = b_row(a_column(entry));
    if task.piece == 0u {
        return entries;
    }
    return b_entries_within(entries, task.columns);
}

// The task, cut down to some of its columns.
fn narrowed(task: Task, columns: Range) -> Task {
    var part = task;
    part.columns = columns;
    part.piece |= u32(length_of(columns) < length_of(task.columns));
    return part;
}

// Opens the chunk that starts `skipped` entries into each task's row of A. Every lane must call it.
fn open_chunk(group: TaskGroup, task: Task, skipped: u32, tag: u32) -> Chunk {
    let entry = task.entries.start + skipped + member_of_lane(group);
    var used = Range(0u, 0u);
#if VALUES
    var scale = empty_sum();
#endif
    if entry < task.entries.end {
#if VALUES
        scale = a_values[entry];
#endif
        used = b_entries_of(task, entry);
    }
    let chunk = open_entries(used);
    if chunk.head != NONE {
#if VALUES
        entry_scales[chunk.place] = scale;
#endif
#if SHARED
        entry_tags[chunk.place] = tag;
#endif
    }
    return chunk;
}
