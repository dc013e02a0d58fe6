// Copies the listed rows of B to C, whose row offsets are given as those of A. A lane an entry of C.

fn run(workgroup: u32) {
    let entry = workgroup * LANES + lane;
    if entry < params.entries {
        let row = row_of(entry);
        let origin = starts[row] + (entry - row_offset(row));
        c_pattern[params.c_columns + entry] = b_pattern[params.b_columns + origin];
        c_values[entry] = b_values[origin];
    }
}
