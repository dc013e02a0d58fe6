// Transposes a full or a bitmap matrix of `rows` by `cols`. A lane a cell of the result.

fn run(workgroup: u32) {
    let cell = workgroup * LANES + lane;
    var is_entry = false;
    if cell < params.rows * params.cols {
        let origin = cell % params.rows * params.cols + cell / params.rows;
        c_values[cell] = a_values[origin];
        is_entry = params.has_bitmap != 0u && has_bit(bitmap[origin / 32u], origin);
    }
    keep_in_step(cell, is_entry);
}
