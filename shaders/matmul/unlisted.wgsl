// Every row of A as a task, with no list.

fn load_task(row: u32) -> Task {
#if VALUES
    let offsets = Range(c_pattern[params.c_first_row + row], c_pattern[params.c_first_row + row + 1u]);
#if SHARED
    let output = offsets;
#else
    let output = Range(as_uniform(offsets.start), as_uniform(offsets.end));
#endif
    // A row that is empty here may be another part's to fill.
    let size = select(length_of(output), 0u, length_of(a_row(row)) == 0u);
    return Task(a_row(row), Range(0u, params.cols), output.start, 0u, 1u, size, size);
#else
    return Task(a_row(row), Range(0u, params.cols), params.c_first_row + row, 0u, 1u, 0u, 0u);
#endif
}
