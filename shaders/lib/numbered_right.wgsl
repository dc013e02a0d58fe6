// Finds a row of B, which may be hypersparse, by its number.

// For a row that B does not store, an empty range at the place that it would have.
fn b_row_numbered(number: u32) -> Range {
    if params.has_b_row_numbers == 0u {
        return b_row(number);
    }
    var gap = Range(0u, params.b_rows);
    while gap.start < gap.end {
        let middle = gap.start + length_of(gap) / 2u;
        let other = b_row_numbers[middle];
        if other == number {
            return b_row(middle);
        }
        if other < number {
            gap.start = middle + 1u;
        } else {
            gap.end = middle;
        }
    }
    return Range(b_pattern[gap.start], b_pattern[gap.start]);
}
