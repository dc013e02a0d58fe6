// `dense-vector`: X times each of `vector_count` dense vectors, a team for each row and vector. The
// vectors are the rows of Y from `first_column` on, stored as the columns of a matrix, so that
// neighbouring teams read the same sectors. A cell counts only if its bit of `bitmap` is set.

fn run(workgroup: u32) {
    let cell = workgroup * (LANES / cell_lanes()) + lane / cell_lanes();
    let row = cell / params.vector_count;
    let vector = cell % params.vector_count;
    let x = x_entries_of(row);
    var sum = empty_sum();
    for (var entry = x.start + lane % cell_lanes(); entry < x.end; entry += cell_lanes()) {
        let place = a_column(entry) * params.vector_stride + vector;
        if has_bit(bitmap[place / 32u], place) {
            sum = add(sum, multiply(a_values[entry], vector_values[place]));
        }
    }
    store_cell(sum, row, params.first_column + vector);
}
