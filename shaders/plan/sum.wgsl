// Refills a sum or a difference. A lane an entry of C, for which the origins name a value of A, of B, or of both.

fn run(workgroup: u32) {
    let entry = workgroup * LANES + lane;
    if entry >= params.entries {
        return;
    }
    let left = a_origins[entry];
    let right = b_origins[entry];
    if right == NONE {
        c_values[entry] = a_values[left];
        return;
    }
    var value = addend(b_values[right], b_values[right]);
    if left != NONE {
        value = formula(a_values[left], value);
    }
    c_values[entry] = value;
}
