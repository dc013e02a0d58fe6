// `pair-merge-cached` and `team-search-cached`: a workgroup copies a row of Y to workgroup memory,
// and its lanes or teams take `tile_rows` rows of X against it. A row too long for the cache is read
// where it is.
// shaders/gram/cached.wgsl explains the method.

DEVICE void Kernel::run(u32 workgroup) {
    const auto strips = divide_up(params.cols, STRIP);
    const auto rows =
        front_of(Range{workgroup / strips * params.tile_rows, params.rows}, params.tile_rows);
    const auto strip = front_of(Range{workgroup % strips * STRIP, params.cols}, STRIP);
    for (u32 column = strip.start; column < strip.end; column++) {
        const auto y = b_row(column);
        const auto fits = length_of(y) <= CACHE;
        for (u32 entry = lane; fits && entry < length_of(y); entry += LANES) {
            cached_columns[entry] = b_column(y.start + entry);
            cached_values[entry] = b_values[y.start + entry];
        }
        workgroupBarrier();
        for (u32 first = rows.start; first < rows.end; first += LANES / cell_lanes()) {
            const auto row = first + lane / cell_lanes();
            Value share = empty_sum();
            if (fits) {
                share = share_of_cell(x_entries_of(row), Range{0u, length_of(y)}, true);
            } else {
                share = share_of_cell(x_entries_of(row), y, false);
            }
            store_cell(share, row, column);
        }
        workgroupBarrier();
    }
}
