// `pair-merge-cached` and `team-search-cached`: a workgroup copies a row of Y to workgroup memory,
// and its lanes or teams take `tile_rows` rows of X against it. A row too long for the cache is read
// where it is.
//
// It does so for STRIP neighbouring rows of Y in turn, so that its stores fill whole sectors of K.

fn run(workgroup: u32) {
    let strips = divide_up(params.cols, STRIP);
    let rows = front_of(Range(workgroup / strips * params.tile_rows, params.rows), params.tile_rows);
    let strip = front_of(Range(workgroup % strips * STRIP, params.cols), STRIP);
    for (var column = strip.start; column < strip.end; column++) {
        let y = b_row(column);
        let fits = length_of(y) <= CACHE;
        for (var entry = lane; fits && entry < length_of(y); entry += LANES) {
            cached_columns[entry] = b_column(y.start + entry);
            cached_values[entry] = b_values[y.start + entry];
        }
        workgroupBarrier();
        for (var first = rows.start; first < rows.end; first += LANES / cell_lanes()) {
            let row = first + lane / cell_lanes();
            var share = empty_sum();
            if fits {
                share = share_of_cell(x_entries_of(row), Range(0u, length_of(y)), true);
            } else {
                share = share_of_cell(x_entries_of(row), y, false);
            }
            store_cell(share, row, column);
        }
        workgroupBarrier();
    }
}
