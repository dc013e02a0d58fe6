// Teams that take every row of A, with no list.

// The row of this lane's team, among the first of these, or an empty task.
fn task_of_team(rows: Range) -> Task {
    let row = rows.start + team.number;
    if row >= rows.end {
        return Task();
    }
    return Task(a_row(row), Range(0u, params.cols), params.c_first_row + row, 0u, 1u, 0u, 0u);
}
