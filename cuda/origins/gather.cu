// Writes `length` values of C, each from the place in A that `origins` names. A lane takes ITEMS.

DEVICE void run(const Arguments& args, u32 workgroup) {
    const auto first = workgroup * LANES * ITEMS + lane;
    Value gathered[ITEMS] = {};
#pragma unroll
    for (u32 item = 0u; item < ITEMS; item++) {
        gathered[item] = args.a_values[args.origins[min(first + item * LANES, args.length - 1u)]];
    }
#pragma unroll
    for (u32 item = 0u; item < ITEMS; item++) {
        if (first + item * LANES < args.length) {
            args.c_values[first + item * LANES] = gathered[item];
        }
    }
}
