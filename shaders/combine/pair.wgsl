// Applies `formula` to each value of A and that of B in the same cell, and copies the values that
// have no such partner. A lane an entry, which has been located in B.

fn run(workgroup: u32) {
    let entry = workgroup * LANES + lane;
    if entry < params.entries {
        var value = a_values[entry];
        if has_bit(kept[entry / 32u], entry) {
            value = formula(value, b_values[ranks[entry]]);
        }
        c_values[entry] = value;
    }
}
