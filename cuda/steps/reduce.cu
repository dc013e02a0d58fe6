// Sums each `share` of A's values in the monoid, always by the same tree. A workgroup a share.

DEVICE void run(const Arguments& args, u32 workgroup) {
    const auto mine = front_of(Range{workgroup * args.share, args.entries}, args.share);
    Value sum = IDENTITY;
    for (u32 entry = mine.start + lane; entry < mine.end; entry += LANES) {
        sum = add(sum, args.a_values[entry]);
    }
    sum = workgroup_add(sum);
    if (lane == 0u) {
        args.c_values[workgroup] = sum;
    }
}
