// Looks for each entry of A in B. A lane an entry. It writes the entry's rank, which is how many of
// B's entries lie in earlier cells, and keeps the entry if B has one in the same cell.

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
