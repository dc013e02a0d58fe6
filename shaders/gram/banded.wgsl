// Gram cells from the bands of Yᵀ. A workgroup sums one row of X with one band on chip, and writes
// those cells. Neighbouring workgroups share a band, which so stays in the cache.

fn run(workgroup: u32) {
    let band = workgroup / params.rows;
    let row = workgroup - band * params.rows;
    let x_row = params.a_first_row + row;
    let columns = front_of(Range(band * BAND, params.cols), BAND);
    let entries = Range(a_pattern[x_row], a_pattern[x_row + 1u]);
    // The cells of a very long row are spread over the device instead.
    if are_mirrored(x_row, columns) || length_of(entries) > params.max_length {
        return;
    }
    clear_sums();
    workgroupBarrier();
    sum_band(entries, band);
    let first = params.k_first + row * params.k_stride;
    for (var column = columns.start + lane; column < columns.end; column += LANES) {
        k_values[first + column] = finish(sums[column - columns.start], x_row, column);
    }
}
