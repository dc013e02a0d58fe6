// Writes an offset for each of the `all_rows` of a hypersparse matrix, whose row numbers are the keys:
// that of the first stored row that is not before it. A lane a row.

fn run(workgroup: u32) {
    let row = workgroup * LANES + lane;
    if row <= params.all_rows {
        c_pattern[row] = a_pattern[keys_below(row, params.rows)];
    }
}
