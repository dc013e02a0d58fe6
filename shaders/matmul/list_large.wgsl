// Lists the rows of C that have more than `most_entries`, for a kernel that can fill any. A lane a row.

fn run(workgroup: u32) {
    let row = workgroup * LANES + lane;
    if row >= params.task_count {
        return;
    }
    let output = Range(offsets[params.c_first_row + row], offsets[params.c_first_row + row + 1u]);
    let entries = a_row(row);
    // A row of A that is empty here may be another part's.
    if length_of(output) > params.most_entries && length_of(entries) != 0u {
        let size = length_of(output);
        // The span matters only to a row that has to be filled in ranges.
        var span = Range(0u, params.cols);
        if size > params.whole_entries {
            span = span_of(entries, 1u);
        }
        let task = Task(entries, span, output.start, 0u, 1u, size, size);
        let place = atomicAdd(&totals[params.first_bin], 1u);
        listed[2u * place] = task_front(task);
        listed[2u * place + 1u] = task_back(task);
    }
}
