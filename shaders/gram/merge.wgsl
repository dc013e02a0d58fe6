// The dot product of a row of X and a row of Y, which one lane merges.

fn share_of_cell(x: Range, y: Range, is_cached: bool) -> Value {
    var sum = empty_sum();
    var x_entry = x.start;
    var y_entry = y.start;
    while x_entry < x.end && y_entry < y.end {
        let x_next = a_column(x_entry);
        let y_next = y_column_at(y_entry, is_cached);
        if x_next == y_next {
            sum = add(sum, multiply(a_values[x_entry], y_value_at(y_entry, is_cached)));
        }
        x_entry += u32(x_next <= y_next);
        y_entry += u32(y_next <= x_next);
    }
    return sum;
}
