// Applies `formula` to each value of A and one scalar. A lane a value. With SELECT it keeps the
// entries whose result is not zero; without, it writes the results. With PLACED the formula also
// takes the row and the column.

fn run(workgroup: u32) {
    let entry = workgroup * LANES + lane;
    var result = Value(0);
    if entry < params.entries {
        let b = value_of_parts(params.b_low, params.b_high, params.b_imaginary_low, params.b_imaginary_high);
#if PLACED
        result = formula(array<Value, 4>(a_values[entry], b, value_of_index(row_at(entry)), value_of_index(column_at(entry))));
#else
        result = formula(a_values[entry], b);
#endif
    }
#if SELECT
    keep_in_step(entry, !is_zero(result));
#else
    if entry < params.entries {
        c_values[entry] = result;
    }
#endif
}
