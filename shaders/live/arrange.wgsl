// Puts the triplets' columns, and their values from the vector X, in the order of the sorted `keys`.
// A lane a triplet. The first also counts those that were taken.

fn run(workgroup: u32) {
    let place = workgroup * LANES + lane;
    if place == 0u {
        tally[TAKEN] = keys_below(params.rows, params.capacity);
    }
    if place < params.capacity {
        let origin = origins[place];
        sorted_columns[place] = columns[origin];
        sorted_values[place] = x_values[params.x_first + origin * params.x_stride];
    }
}
