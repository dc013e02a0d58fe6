// Makes an entry of C of each cell of A. A lane takes a cell and a row.

fn run(workgroup: u32) {
    let index = workgroup * LANES + lane;
    if index < params.rows * params.cols {
        c_values[index] = a_values[index];
        c_pattern[params.c_columns + index] = index % params.cols;
    }
    if index <= params.rows {
        c_pattern[index] = index * params.cols;
    }
}
