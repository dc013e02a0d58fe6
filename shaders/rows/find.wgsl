// Finds where each of the `rows` listed rows starts in B, and its number of entries. A lane a row.

fn run(workgroup: u32) {
    let row = workgroup * LANES + lane;
    if row < params.rows {
        let entries = b_row_numbered(listed[row]);
        starts[row] = entries.start;
        counts[row] = length_of(entries);
    }
}
