// Gives each value's place its own number. A lane a place.

DEVICE void run(const Arguments& args, u32 workgroup) {
    const auto place = workgroup * LANES + lane;
    if (place < args.length) {
        args.origins[place] = place;
    }
}
