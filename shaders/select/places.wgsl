// Keeps the entries of A that lie on the wanted sides of the diagonal. A lane an entry.

fn run(workgroup: u32) {
    let entry = workgroup * LANES + lane;
    var wanted = params.on_diagonal;
    if entry < params.entries {
        let row = row_number_of(entry);
        let column = a_pattern[params.a_columns + entry];
        if column != row {
            wanted = select(params.above_diagonal, params.below_diagonal, column < row);
        }
    }
    keep_in_step(entry, entry < params.entries && wanted != 0u);
}
