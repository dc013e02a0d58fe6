// `team-search-paired`: a team takes two neighbouring cells of K. It loads each entry of X's row
// once, and searches the two rows of Y side by side, so that their loads overlap.

DEVICE void Kernel::run(u32 workgroup) {
    const auto pair = workgroup * (LANES / cell_lanes()) + lane / cell_lanes();
    const auto row_pairs = divide_up(params.cols, 2u);
    const auto row = pair / row_pairs;
    const auto column = pair % row_pairs * 2u;
    const auto x = x_entries_of(row);
    const auto one = b_row(column);
    const auto other = Range{one.end, b_pattern[min(column + 2u, params.cols)]};
    Value one_sum = empty_sum();
    Value other_sum = empty_sum();
    if (length_of(one) == 0u || length_of(other) == 0u) {
        one_sum = share_of_cell(x, one, false);
        other_sum = share_of_cell(x, other, false);
    } else {
        for (u32 x_entry = x.start + lane % cell_lanes(); x_entry < x.end;
             x_entry += cell_lanes()) {
            const auto key = a_column(x_entry);
            const auto x_value = a_values[x_entry];
            auto one_entry = one.start;
            auto other_entry = other.start;
            auto one_left = length_of(one);
            auto other_left = length_of(other);
            while (max(one_left, other_left) > 1u) {
                one_entry = step_towards(key, one_entry, one_left / 2u, false);
                other_entry = step_towards(key, other_entry, other_left / 2u, false);
                one_left -= one_left / 2u;
                other_left -= other_left / 2u;
            }
            one_sum = add_if_found(one_sum, key, x_value, one_entry, false);
            other_sum = add_if_found(other_sum, key, x_value, other_entry, false);
        }
    }
    store_cell(one_sum, row, column);
    store_cell(other_sum, row, column + 1u);
}
