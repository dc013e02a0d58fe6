// Every row of A as a task to count, with no list.

fn load_task(row: u32) -> Task {
    return Task(a_row(row), Range(0u, params.cols), params.c_first_row + row, 0u, 1u, 0u, 0u);
}
