// Checks A's pattern, which may hold any words, and finds its longest row. A lane takes a row offset
// and an entry. Each kind of fault leaves the complement of its first row in `findings`.
//
// No word of the pattern is used as an index. Where the offsets are bad, the other findings mean nothing.

fn check_offset(index: u32) {
    let row = max(index, 1u) - 1u;
    let entries = Range(a_pattern[row], a_pattern[index]);
    let is_bad_end = (index == 0u && entries.end != 0u) || (index == params.rows && entries.end != params.entries);
    if is_bad_end || entries.start > entries.end || entries.end > params.entries {
        atomicMax(&findings[BAD_OFFSET], NONE - row);
    } else if length_of(entries) > atomicLoad(&findings[LONGEST]) {
        atomicMax(&findings[LONGEST], length_of(entries));
    }
}

// Only the first entry of a row may have a column that does not rise.
fn check_column(entry: u32) {
    let column = a_pattern[params.a_columns + entry];
    if column >= params.cols {
        atomicMax(&findings[BAD_COLUMN], NONE - row_within(entry, Range(0u, params.rows)));
    } else if entry != 0u && column <= a_pattern[params.a_columns + entry - 1u] {
        let row = row_within(entry, Range(0u, params.rows));
        if a_pattern[row] != entry {
            atomicMax(&findings[BAD_ORDER], NONE - row);
        }
    }
}

fn run(workgroup: u32) {
    let index = workgroup * LANES + lane;
    if index <= params.rows {
        check_offset(index);
    }
    if index < params.entries {
        check_column(index);
    }
}
