// Gives each cell of Y the value of `formula` there. A lane a cell.

fn run(workgroup: u32) {
    let cell = workgroup * LANES + lane;
    if cell < params.rows * params.cols {
        let row = cell / params.cols;
        let column = cell % params.cols;
        y_values[params.y_first + row * params.y_stride + column] = formula(variables_at(row, column));
    }
}
