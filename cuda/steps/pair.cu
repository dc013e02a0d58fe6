// Applies `formula` to each value of A and that of B in the same cell, and copies the values that
// have no such partner. A lane an entry, which has been located in B.

DEVICE void run(const Arguments& args, u32 workgroup) {
    const auto entry = workgroup * LANES + lane;
    if (entry < args.entries) {
        auto value = args.a_values[entry];
        if (has_bit(args.kept[entry / 32u], entry)) {
            value = formula(value, args.b_values[args.ranks[entry]]);
        }
        args.c_values[entry] = value;
    }
}
