// Writes `length` values of C, each from the place in A that `origins` names. A lane takes ITEMS.

fn run(workgroup: u32) {
    let first = workgroup * LANES * ITEMS + lane;
    var gathered: array<Value, ITEMS>;
    #unroll
    for (var item = 0u; item < ITEMS; item++) {
        gathered[item] = a_values[origins[min(first + item * LANES, params.length - 1u)]];
    }
    #unroll
    for (var item = 0u; item < ITEMS; item++) {
        if first + item * LANES < params.length {
            c_values[first + item * LANES] = gathered[item];
        }
    }
}
