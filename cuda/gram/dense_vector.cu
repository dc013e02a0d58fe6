// `dense-vector`: X times each of `vector_count` dense vectors, a team for each row and vector. The
// vectors are the rows of Y from `first_column` on, held as the columns of a matrix, so that
// neighbouring teams read the same sectors. A cell counts only if its bit of `bitmap` is set.

DEVICE void run(const Arguments& args, u32 workgroup) {
    const auto cell = workgroup * (LANES / cell_lanes(args)) + lane / cell_lanes(args);
    const auto row = cell / args.vector_count;
    const auto vector = cell % args.vector_count;
    const auto x = x_entries_of(args, row);
    Value sum = IDENTITY;
    for (u32 entry = x.start + lane % cell_lanes(args); entry < x.end; entry += cell_lanes(args)) {
        const auto place = a_column(args, entry) * args.vector_stride + vector;
        if (has_bit(args.bitmap[place / 32u], place)) {
            sum = add(sum, multiply(args.a_values[entry], args.vector_values[place]));
        }
    }
    store_cell(args, sum, row, args.first_column + vector);
}
