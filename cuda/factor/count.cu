// Counts the entries and the pieces of each row of A that is longer than `max_length`; other rows
// count nothing. A lane a row.

DEVICE void Kernel::run(u32 workgroup) {
    const auto row = workgroup * LANES + lane;
    if (row < params.rows) {
        const auto length = length_of(a_row(row)) - length_of(a_row_unless_long(row));
        long_entries[row] = length;
        long_pieces[row] = divide_up(length, params.piece_length);
    }
}
