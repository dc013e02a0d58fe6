// Transposes a full or a bitmap matrix of `rows` by `cols`. A lane a cell of the result.

DEVICE void run(const Arguments& args, u32 workgroup) {
    const auto cell = workgroup * LANES + lane;
    bool is_entry = false;
    if (cell < args.rows * args.cols) {
        const auto origin = cell % args.rows * args.cols + cell / args.rows;
        args.c_values[cell] = args.a_values[origin];
        is_entry = args.has_bitmap != 0u && has_bit(args.bitmap[origin / 32u], origin);
    }
    keep_in_step(args, cell, is_entry);
}
