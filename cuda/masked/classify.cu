// Sorts the mask's entries from `first_entry` to `end_entry` into buckets, by the lengths of the two
// rows that each pairs. Zombies, whose dot cannot be an entry, go in none.
// shaders/masked/classify.wgsl explains the method.

DEVICE u32 bucket_of(const Arguments& args, u32 a, u32 b, u32 mask_length) {
    const auto least = min(a, b);
    if (least == 0u) {
        return NONE;
    }
    if ((args.a_is_dense | args.b_is_dense) != 0u) {
        return (args.a_is_dense != 0u ? b : a) <= args.short_length ? DENSE_SHORT : DENSE_LONG;
    }
    if (a + b <= args.tiny_length) {
        return TINY;
    }
    if (a <= args.probe_length && mask_length >= args.probe_run && b / args.probe_skew < a) {
        return PROBE;
    }
    if (max(a, b) / SKEW >= least) {
        return least <= args.few_keys ? SKEWED_SHORT : SKEWED;
    }
    return MERGE_PATH;
}

DEVICE bool is_allowed(const Arguments& args, u32 entry) {
    return args.has_allowed == 0u || has_bit(args.allowed[entry / 32u], entry);
}

DEVICE void run(const Arguments& args, u32 workgroup) {
    const auto first = args.first_entry + (workgroup * LANES + lane) * ITEMS;
    u32 buckets[ITEMS] = {};
    u32 lefts[ITEMS] = {};
    u32 row = 0u;
    if (first < args.end_entry) {
        row = row_of(args, first);
    }
#pragma unroll
    for (u32 item = 0u; item < ITEMS; item++) {
        buckets[item] = NONE;
        if (first + item < args.end_entry && is_allowed(args, first + item)) {
            row = row_near(args, first + item, row);
            lefts[item] = a_slot_of(args, row);
            const auto right = b_slot_of(args, first + item);
            if (lefts[item] != NONE && right != NONE) {
                const auto mask_length = row_offset(args, row + 1u) - row_offset(args, row);
                buckets[item] = bucket_of(args, length_of(a_entries(args, lefts[item])),
                                          length_of(b_entries(args, right)), mask_length);
            }
        }
        reconverge();
    }
    u32 places[ITEMS] = {};
#pragma unroll
    for (u32 pair = 0u; pair < BUCKET_PAIRS; pair++) {
        u32 mine = 0u;
#pragma unroll
        for (u32 item = 0u; item < ITEMS; item++) {
            if (buckets[item] / 2u == pair) {
                places[item] = mine;
                mine += 1u << (buckets[item] % 2u * 16u);
            }
        }
        const auto scan = workgroup_scan(mine);
#if SCATTER
#pragma unroll
        for (u32 item = 0u; item < ITEMS; item++) {
            if (buckets[item] / 2u == pair) {
                places[item] =
                    ((scan.before + places[item]) >> (buckets[item] % 2u * 16u)) & 0xffffu;
            }
        }
#else
        if (lane < 2u) {
            args.counts[(2u * pair + lane) * args.workgroups + workgroup] =
                (scan.total >> (lane * 16u)) & 0xffffu;
        }
#endif
    }
#if SCATTER
#pragma unroll
    for (u32 item = 0u; item < ITEMS; item++) {
        if (buckets[item] != NONE) {
            const auto at =
                HEADER + DOT_WORDS * (args.offsets[buckets[item] * args.workgroups + workgroup] +
                                      places[item]);
            args.dots[at] = first + item;
            args.dots[at + 1u] = lefts[item];
            args.dots[at + 2u] = b_slot_of(args, first + item);
        }
        reconverge();
    }
    if (workgroup == 0u && lane < HEADER) {
        args.dots[lane] = args.offsets[lane * args.workgroups];
    }
#endif
}
