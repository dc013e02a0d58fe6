// Makes an entry of C of each cell of A. A lane takes a cell and a row.

DEVICE void run(const Arguments& args, u32 workgroup) {
    const auto index = workgroup * LANES + lane;
    if (index < args.rows * args.cols) {
        args.c_values[index] = args.a_values[index];
        args.c_pattern[args.c_columns + index] = index % args.cols;
    }
    if (index <= args.rows) {
        args.c_pattern[index] = index * args.cols;
    }
}
