// The squared length of each row of A or, for the cosine, the length, from `first_norm` on.
//
// A team takes a row. Where there are rows longer than LONG_ROW, the whole workgroup then takes
// those in turn.

const TEAMS = LANES / TEAM;

fn squares_from(entries: Range, first: u32, stride: u32) -> Value {
    var sum = Value(0);
    for (var entry = entries.start + first; entry < entries.end; entry += stride) {
        sum += a_values[entry] * a_values[entry];
    }
    return sum;
}

fn store_norm(row: u32, square: Value) {
    norms[params.first_norm + row] = select(square, sqrt(square), params.gram_function == COSINE);
}

fn run(workgroup: u32) {
    let rows = front_of(Range(workgroup * TEAMS, params.rows), TEAMS);
    let own = min(rows.start + lane / TEAM, rows.end - 1u);
    let entries = Range(a_pattern[own], a_pattern[own + 1u]);
    let is_mine = lane / TEAM < length_of(rows) && length_of(entries) <= LONG_ROW;
    let share = squares_from(front_of(entries, select(0u, LONG_ROW, is_mine)), lane % TEAM, TEAM);
    let square = team_add(share, TEAM);
    if is_mine && lane % TEAM == 0u {
        store_norm(own, square);
    }
    for (var row = rows.start; row < rows.end && params.longest_row > LONG_ROW; row++) {
        let long_entries = Range(a_pattern[row], a_pattern[row + 1u]);
        if length_of(long_entries) > LONG_ROW {
            let long_square = workgroup_add(squares_from(long_entries, lane, LANES));
            if lane == 0u {
                store_norm(row, long_square);
            }
            workgroupBarrier();
        }
    }
}
