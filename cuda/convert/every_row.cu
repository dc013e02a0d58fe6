// Writes an offset for each of the `all_rows` of a hypersparse matrix, whose row numbers are the keys:
// that of the first stored row that is not before it. A lane a row.

DEVICE void run(const Arguments& args, u32 workgroup) {
    const auto row = workgroup * LANES + lane;
    if (row <= args.all_rows) {
        args.c_pattern[row] = args.a_pattern[keys_below(args, row, args.rows)];
    }
}
