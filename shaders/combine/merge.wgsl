// Moves the entries of A, one side of a union, to their places in C. A lane an entry.
//
// The entries have been located in the other side, and `kept` marks those that both have. Before an
// entry go its own side's earlier entries that are not shared, and all of the other side's. With
// VALUES it writes the entry's column and value; without, the number of its row.

fn run(workgroup: u32) {
    let entry = workgroup * LANES + lane;
    if entry >= params.entries {
        return;
    }
    if params.skips_shared != 0u && is_kept(entry) {
        return;
    }
    let place = entry - place_of(entry) + ranks[entry];
#if VALUES
    c_pattern[params.c_columns + place] = a_pattern[params.a_columns + entry];
    c_values[place] = a_values[entry];
#else
    keys[place] = row_number_of(entry);
#endif
}
