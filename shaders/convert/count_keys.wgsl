// Counts the entries of each row. A lane a row, which it looks up in their sorted row numbers.

fn run(workgroup: u32) {
    let row = workgroup * LANES + lane;
    if row < params.rows {
        counts[row] = keys_below(row + 1u, params.entries) - keys_below(row, params.entries);
    }
}
