// Looks for each entry of A in B. A lane an entry. It writes the entry's rank, which is how many of
// B's entries lie in earlier cells, and keeps the entry if B has one in the same cell.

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

fn run(workgroup: u32) {
    let entry = workgroup * LANES + lane;
    var found = Range(0u, 0u);
    if entry < params.entries {
        let column = a_pattern[params.a_columns + entry];
        found = b_entries_within(b_row_numbered(row_number_of(entry)), Range(column, column + 1u));
        ranks[entry] = found.start;
    }
    keep_in_step(entry, length_of(found) != 0u);
}
