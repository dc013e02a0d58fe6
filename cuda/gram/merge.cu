// The dot product of a row of X and a row of Y, which one lane merges.

DEVICE Value Kernel::share_of_cell(Range x, Range y, bool is_cached) {
    Value sum = empty_sum();
    auto x_entry = x.start;
    auto y_entry = y.start;
    while (x_entry < x.end && y_entry < y.end) {
        const auto x_next = a_column(x_entry);
        const auto y_next = y_column_at(y_entry, is_cached);
        if (x_next == y_next) {
            sum = add(sum, multiply(a_values[x_entry], y_value_at(y_entry, is_cached)));
        }
        x_entry += u32(x_next <= y_next);
        y_entry += u32(y_next <= x_next);
    }
    return sum;
}
