// Copies the triplets' rows or columns from the vector X, in the order of `origins` if there are any.
// A lane a triplet. The first whose index is not below `bound` leaves its complement in `stray`.

fn run(workgroup: u32) {
    let index = workgroup * LANES + lane;
    if index >= params.entries {
        return;
    }
    var triplet = index;
    if params.has_origins != 0u {
        triplet = origins[index];
    }
    let key = x_values[params.x_first + triplet * params.x_stride];
    keys[index] = key;
    if key >= params.bound {
        atomicMax(&stray[0], NONE - triplet);
    }
}
