// The squared length of each row of A or, for the cosine, the length, from `first_norm` on.
// shaders/gram/norms.wgsl explains the method.

constexpr u32 TEAMS = LANES / TEAM;

DEVICE Value squares_from(const Arguments& args, Range entries, u32 first, u32 stride) {
    auto sum = Value(0);
    for (u32 entry = entries.start + first; entry < entries.end; entry += stride) {
        sum += args.a_values[entry] * args.a_values[entry];
    }
    return sum;
}

DEVICE void store_norm(const Arguments& args, u32 row, Value square) {
    args.norms[args.first_norm + row] = args.gram_function == COSINE ? sqrt(square) : square;
}

DEVICE void run(const Arguments& args, u32 workgroup) {
    const auto rows = front_of(Range{workgroup * TEAMS, args.rows}, TEAMS);
    const auto own = min(rows.start + lane / TEAM, rows.end - 1u);
    const auto entries = Range{args.a_pattern[own], args.a_pattern[own + 1u]};
    const auto is_mine = lane / TEAM < length_of(rows) && length_of(entries) <= LONG_ROW;
    const auto share =
        squares_from(args, front_of(entries, is_mine ? LONG_ROW : 0u), lane % TEAM, TEAM);
    const auto square = team_add(share, TEAM);
    if (is_mine && lane % TEAM == 0u) {
        store_norm(args, own, square);
    }
    for (u32 row = rows.start; row < rows.end && args.longest_row > LONG_ROW; row++) {
        const auto long_entries = Range{args.a_pattern[row], args.a_pattern[row + 1u]};
        if (length_of(long_entries) > LONG_ROW) {
            const auto long_square = workgroup_add(squares_from(args, long_entries, lane, LANES));
            if (lane == 0u) {
                store_norm(args, row, long_square);
            }
            barrier();
        }
    }
}
