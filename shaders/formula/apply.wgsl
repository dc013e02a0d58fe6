// Applies `formula` to each value of A and one scalar. A lane a value. With SELECT it keeps the
// entries whose result is not zero; without, it writes the results.

fn run(workgroup: u32) {
    let entry = workgroup * LANES + lane;
    var result = Value(0);
    if entry < params.entries {
        result = formula(a_values[entry], value_of_parts(params.b_low, params.b_high, params.b_imaginary_low, params.b_imaginary_high));
    }
#if SELECT
    keep_in_step(entry, !is_zero(result));
#else
    if entry < params.entries {
        c_values[entry] = result;
    }
#endif
}
