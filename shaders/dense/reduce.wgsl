// Sums `formula` down each column. With `is_transposed`, these rows and columns are the formula's columns
// and rows. Each workgroup writes its sums, `y_step` apart, to a row of Y.

fn term_at(row: u32, column: u32) -> Value {
    let is_transposed = params.is_transposed != 0u;
    let value = formula(variables_at(select(row, column, is_transposed), select(column, row, is_transposed)));
    return multiply(value, value);
}

fn run(workgroup: u32) {
    let station = station_of(workgroup);
    var sum = empty_sum();
    for (var row = station.first_row; row < params.rows; row += station.step) {
        sum = combined(sum, term_at(row, station.column));
    }
    sum = column_total(sum);
    if leads_column(station) {
        y_values[params.y_first + station.group * params.y_stride + station.column * params.y_step] = dense_cell(sum);
    }
}
