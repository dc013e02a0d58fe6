// Gives every cell of Y one value. A lane a cell.

fn run(workgroup: u32) {
    let cell = workgroup * LANES + lane;
    if cell < params.rows * params.cols {
        let place = params.y_first + cell / params.cols * params.y_stride + cell % params.cols;
        y_values[place] = value_of_parts(params.fill_low, params.fill_high, params.fill_imaginary_low, params.fill_imaginary_high);
    }
}
