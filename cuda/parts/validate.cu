// Checks A's pattern, which may hold any words, and finds its longest row. A lane takes a row offset
// and an entry. Each kind of fault leaves the complement of its first row in `findings`.
// shaders/parts/validate.wgsl explains the method.

DEVICE void check_offset(const Arguments& args, u32 index) {
    const auto row = max(index, 1u) - 1u;
    const auto entries = Range{args.a_pattern[row], args.a_pattern[index]};
    const auto is_bad_end =
        (index == 0u && entries.end != 0u) || (index == args.rows && entries.end != args.entries);
    if (is_bad_end || entries.start > entries.end || entries.end > args.entries) {
        atomicMax(&args.findings[BAD_OFFSET], NONE - row);
    } else if (length_of(entries) > args.findings[LONGEST]) {
        atomicMax(&args.findings[LONGEST], length_of(entries));
    }
}

// Only the first entry of a row may have a column that does not rise.
DEVICE void check_column(const Arguments& args, u32 entry) {
    const auto column = args.a_pattern[args.a_columns + entry];
    if (column >= args.cols) {
        atomicMax(&args.findings[BAD_COLUMN], NONE - row_within(args, entry, Range{0u, args.rows}));
    } else if (entry != 0u && column <= args.a_pattern[args.a_columns + entry - 1u]) {
        const auto row = row_within(args, entry, Range{0u, args.rows});
        if (args.a_pattern[row] != entry) {
            atomicMax(&args.findings[BAD_ORDER], NONE - row);
        }
    }
}

DEVICE void run(const Arguments& args, u32 workgroup) {
    const auto index = workgroup * LANES + lane;
    if (index <= args.rows) {
        check_offset(args, index);
    }
    if (index < args.entries) {
        check_column(args, index);
    }
}
