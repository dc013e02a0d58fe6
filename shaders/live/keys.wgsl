// Copies the indices of the triplets that count and lie inside the shape. A lane a place in the lists.
//
// The app's words are read once and checked here, so later kernels can trust the copies. Any other place
// gets the key `rows`, which sorts last.

fn run(workgroup: u32) {
    let place = workgroup * LANES + lane;
    let count = n_values[params.n_first];
    if place == 0u {
        tally[GIVEN] = count;
    }
    if place >= params.capacity {
        return;
    }
    let row = i_values[params.i_first + place * params.i_stride];
    let column = j_values[params.j_first + place * params.j_stride];
    let is_taken = place < count && row < params.rows && column < params.cols;
    keys[place] = select(params.rows, row, is_taken);
    columns[place] = select(0u, column, is_taken);
}
