// Sorts the mask's entries from `first_entry` to `end_entry` into buckets, by the lengths of the two
// rows that each pairs. Zombies, whose dot cannot be an entry, go in none.
// shaders/masked/classify.wgsl explains the method.

DEVICE u32 Kernel::bucket_of(u32 a, u32 b, u32 mask_length) {
    const auto least = min(a, b);
    if (least == 0u) {
        return NONE;
    }
    if (least > params.spread_length) {
        return SPREAD;
    }
    if ((params.a_is_dense | params.b_is_dense) != 0u) {
        return (params.a_is_dense != 0u ? b : a) <= params.short_length ? DENSE_SHORT : DENSE_LONG;
    }
    if (a + b <= params.tiny_length) {
        return TINY;
    }
    if (a <= params.probe_length && mask_length >= params.probe_run && b / params.probe_skew < a) {
        return PROBE;
    }
    if (max(a, b) / SKEW >= least) {
        return least <= params.few_keys ? SKEWED_SHORT : SKEWED;
    }
    return MERGE_PATH;
}

DEVICE bool Kernel::is_allowed(u32 entry) {
    return params.has_allowed == 0u || has_bit(allowed[entry / 32u], entry);
}

DEVICE void Kernel::run(u32 workgroup) {
    const auto first = params.first_entry + (workgroup * LANES + lane) * ITEMS;
    u32 buckets[ITEMS] = {};
    u32 lefts[ITEMS] = {};
    u32 row = 0u;
    if (first < params.end_entry) {
        row = row_of(first);
    }
#pragma unroll
    for (u32 item = 0u; item < ITEMS; item++) {
        buckets[item] = NONE;
        if (first + item < params.end_entry && is_allowed(first + item)) {
            row = row_near(first + item, row);
            lefts[item] = a_slot_of(row);
            const auto right = b_slot_of(first + item);
            if (lefts[item] != NONE && right != NONE) {
                const auto mask_length = row_offset(row + 1u) - row_offset(row);
                buckets[item] = bucket_of(length_of(a_entries(lefts[item])),
                                          length_of(b_entries(right)), mask_length);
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
            counts[(2u * pair + lane) * params.workgroups + workgroup] =
                (scan.total >> (lane * 16u)) & 0xffffu;
        }
#endif
    }
#if SCATTER
#pragma unroll
    for (u32 item = 0u; item < ITEMS; item++) {
        if (buckets[item] != NONE) {
            const auto at =
                HEADER +
                DOT_WORDS * (offsets[buckets[item] * params.workgroups + workgroup] + places[item]);
            dots[at] = first + item;
            dots[at + 1u] = lefts[item];
            dots[at + 2u] = b_slot_of(first + item);
        }
        reconverge();
    }
    if (workgroup == 0u && lane < HEADER) {
        dots[lane] = offsets[lane * params.workgroups];
    }
#endif
}
