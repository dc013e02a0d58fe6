// If triplets of the operator were dropped, says so of each column that has ended. A lane a column.

fn run(workgroup: u32) {
    let column = workgroup * LANES + lane;
    if column < params.cols && tally[GIVEN] != tally[TAKEN] {
        var state = load_state(column);
        state.status = select(DROPPED_TRIPLETS, RUNNING, state.status == RUNNING);
        store_state(column, state);
    }
}
