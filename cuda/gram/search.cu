// One lane's share of the dot product of a row of X and a row of Y: the lanes of a team stride over
// X's row, and look each entry up in Y's by binary search.

// One step of a search for the last entry whose column is at most `key`.
DEVICE u32 Kernel::step_towards(u32 key, u32 y_entry, u32 distance, bool is_cached) {
    return y_entry + (y_column_at(y_entry + distance, is_cached) <= key ? distance : 0u);
}

// A search that failed adds nothing.
DEVICE Value Kernel::add_if_found(Value sum, u32 key, Value x_value, u32 y_entry, bool is_cached) {
    if (y_column_at(y_entry, is_cached) == key) {
        return add(sum, multiply(x_value, y_value_at(y_entry, is_cached)));
    }
    return sum;
}

DEVICE Value Kernel::share_of_cell(Range x, Range y, bool is_cached) {
    Value sum = empty_sum();
    const auto end = length_of(y) == 0u ? 0u : x.end;
    for (u32 x_entry = x.start + lane % cell_lanes(); x_entry < end; x_entry += cell_lanes()) {
        const auto key = a_column(x_entry);
        const auto x_value = a_values[x_entry];
        auto y_entry = y.start;
        for (u32 left = length_of(y); left > 1u; left -= left / 2u) {
            y_entry = step_towards(key, y_entry, left / 2u, is_cached);
        }
        sum = add_if_found(sum, key, x_value, y_entry, is_cached);
    }
    return sum;
}
