// Applies `formula` to each value of A and one scalar. A lane a value. With SELECT it keeps the
// entries whose result is not zero; without, it writes the results.

DEVICE void run(const Arguments& args, u32 workgroup) {
    const auto entry = workgroup * LANES + lane;
    auto result = Value(0);
    if (entry < args.entries) {
        result = formula(args.a_values[entry], value_of(args.b_low, args.b_high));
    }
#if SELECT
    // Not `!=`, which naga makes false for NaN.
    keep_in_step(args, entry, !(result == Value(0)));
#else
    if (entry < args.entries) {
        args.c_values[entry] = result;
    }
#endif
}
