// One lane's share of the dot product of a row of X and a row of Y: the lanes of a team stride over
// X's row, and look each entry up in Y's by binary search.

// One step of a search for the last entry whose column is at most `key`.
fn step_towards(key: u32, y_entry: u32, distance: u32, is_cached: bool) -> u32 {
    return y_entry + select(0u, distance, y_column_at(y_entry + distance, is_cached) <= key);
}

// A search that failed adds nothing.
fn add_if_found(sum: Value, key: u32, x_value: Value, y_entry: u32, is_cached: bool) -> Value {
    if y_column_at(y_entry, is_cached) == key {
        return add(sum, multiply(x_value, y_value_at(y_entry, is_cached)));
    }
    return sum;
}

fn share_of_cell(x: Range, y: Range, is_cached: bool) -> Value {
    var sum = empty_sum();
    let end = select(x.end, 0u, length_of(y) == 0u);
    for (var x_entry = x.start + lane % cell_lanes(); x_entry < end; x_entry += cell_lanes()) {
        let key = a_column(x_entry);
        let x_value = a_values[x_entry];
        var y_entry = y.start;
        for (var left = length_of(y); left > 1u; left -= left / 2u) {
            y_entry = step_towards(key, y_entry, left / 2u, is_cached);
        }
        sum = add_if_found(sum, key, x_value, y_entry, is_cached);
    }
    return sum;
}
