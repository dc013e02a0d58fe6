// Writes G, with a row for each piece of a long row of A, and the entries of S, which sum the
// pieces again. A workgroup a piece. S's offsets are there already, and `entry_offsets` says where
// each row's entries start in G.

DEVICE void Kernel::run(u32 piece) {
    auto rows = Range{0u, params.rows};
    while (length_of(rows) > 1u) {
        const auto middle = rows.start + length_of(rows) / 2u;
        if (s_pattern[middle] <= piece) {
            rows.start = middle;
        } else {
            rows.end = middle;
        }
    }
    const auto skipped = (piece - s_pattern[rows.start]) * params.piece_length;
    const auto whole = a_row(rows.start);
    const auto entries = front_of(Range{whole.start + skipped, whole.end}, params.piece_length);
    const auto output = entry_offsets[rows.start] + skipped;
    for (u32 index = lane; index < length_of(entries); index += LANES) {
        g_pattern[params.g_columns + output + index] = a_column(entries.start + index);
        g_values[output + index] = a_values[entries.start + index];
    }
    if (lane == 0u) {
        if (piece == 0u) {
            g_pattern[0] = 0u;
        }
        g_pattern[piece + 1u] = output + length_of(entries);
        s_pattern[params.s_columns + piece] = piece;
        s_values[piece] = truth_of(true);
    }
}
