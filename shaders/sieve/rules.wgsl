// Which entries of a product stay, as far as each can tell by itself.

#if COMPLEX_VALUES
// Complex values have no order, so there is no threshold or top-k.
fn value_stays(value: Value) -> bool {
    return true;
}
#else
// It means nothing for a NaN, which `value_stays` keeps out.
fn is_ahead(value: Value, other: Value) -> bool {
    return select((key_of(value) > key_of(other)), (key_of(value) < key_of(other)), params.keeps_least != 0u);
}

fn value_stays(value: Value) -> bool {
    if params.has_threshold != 0u {
        let threshold = value_of(params.threshold_low, params.threshold_high);
        return are_numbers(value, threshold) && !is_ahead(threshold, value);
    }
    return params.top_k == NONE || !is_nan(value);
}
#endif

fn is_in_mask(slot: u32, column: u32) -> bool {
    if slot == NONE || m_pattern[slot] == m_pattern[slot + 1u] {
        return false;
    }
    var at = params.m_columns + m_pattern[slot];
    for (var left = m_pattern[slot + 1u] - m_pattern[slot]; left > 1u; left -= left / 2u) {
        at += select(0u, left / 2u, m_pattern[at + left / 2u] <= column);
    }
    return m_pattern[at] == column;
}

// The diagonal starts at `diagonal_row` and `diagonal_column`.
fn is_on_diagonal(row: u32, column: u32) -> bool {
    let has_started = row >= params.diagonal_row && column >= params.diagonal_column;
    return has_started && row - params.diagonal_row == column - params.diagonal_column;
}

// For a row of this number, which the mask stores in this slot.
fn place_stays(number: u32, mask_slot: u32, column: u32) -> bool {
    if params.top_k == 0u || (params.no_diagonal != 0u && is_on_diagonal(number, column)) {
        return false;
    }
    return params.has_mask == 0u || is_in_mask(mask_slot, column) != (params.is_complement != 0u);
}
