// Counts the entries of each row. A lane a row, which it looks up in their sorted row numbers.

DEVICE void run(const Arguments& args, u32 workgroup) {
    const auto row = workgroup * LANES + lane;
    if (row < args.rows) {
        args.counts[row] =
            keys_below(args, row + 1u, args.entries) - keys_below(args, row, args.entries);
    }
}
