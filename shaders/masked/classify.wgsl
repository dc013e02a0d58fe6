// Sorts the mask's entries from `first_entry` to `end_entry` into buckets, by the lengths of the two
// rows that each pairs. Zombies, whose dot cannot be an entry, go in none.
//
// A workgroup takes an equal slice of entries, ITEMS neighbours to a lane. Each lane counts its own
// in each bucket, two counts to a word, and scans make these into places. Without SCATTER the
// workgroup writes its totals; with it those have been scanned, and it lists its entries. There are no
// atomics, so a bucket keeps the mask's order. The list starts with the place of each bucket.

fn bucket_of(a: u32, b: u32, mask_length: u32) -> u32 {
    let least = min(a, b);
    if least == 0u {
        return NONE;
    }
    if least > params.spread_length {
        return SPREAD;
    }
    if (params.a_is_dense | params.b_is_dense) != 0u {
        return select(DENSE_LONG, DENSE_SHORT, select(a, b, params.a_is_dense != 0u) <= params.short_length);
    }
    if a + b <= params.tiny_length {
        return TINY;
    }
    if a <= params.probe_length && mask_length >= params.probe_run && b / params.probe_skew < a {
        return PROBE;
    }
    if max(a, b) / SKEW >= least {
        return select(SKEWED, SKEWED_SHORT, least <= params.few_keys);
    }
    return MERGE_PATH;
}

fn is_allowed(entry: u32) -> bool {
    return params.has_allowed == 0u || has_bit(allowed[entry / 32u], entry);
}

fn run(workgroup: u32) {
    let first = params.first_entry + (workgroup * LANES + lane) * ITEMS;
    var buckets: array<u32, ITEMS>;
    var lefts: array<u32, ITEMS>;
    var row = 0u;
    if first < params.end_entry {
        row = row_of(first);
    }
    #unroll
    for (var item = 0u; item < ITEMS; item++) {
        buckets[item] = NONE;
        if first + item < params.end_entry && is_allowed(first + item) {
            row = row_near(first + item, row);
            lefts[item] = a_slot_of(row);
            let right = b_slot_of(first + item);
            if lefts[item] != NONE && right != NONE {
                let mask_length = row_offset(row + 1u) - row_offset(row);
                buckets[item] = bucket_of(length_of(a_entries(lefts[item])), length_of(b_entries(right)), mask_length);
            }
        }
    }
    var places: array<u32, ITEMS>;
    #unroll
    for (var pair = 0u; pair < BUCKET_PAIRS; pair++) {
        var mine = 0u;
        #unroll
        for (var item = 0u; item < ITEMS; item++) {
            if buckets[item] / 2u == pair {
                places[item] = mine;
                mine += 1u << (buckets[item] % 2u * 16u);
            }
        }
        let scan = workgroup_scan(mine);
#if SCATTER
        #unroll
        for (var item = 0u; item < ITEMS; item++) {
            if buckets[item] / 2u == pair {
                places[item] = ((scan.before + places[item]) >> (buckets[item] % 2u * 16u)) & 0xffffu;
            }
        }
#else
        if lane < 2u {
            counts[(2u * pair + lane) * params.workgroups + workgroup] = (scan.total >> (lane * 16u)) & 0xffffu;
        }
#endif
    }
#if SCATTER
    #unroll
    for (var item = 0u; item < ITEMS; item++) {
        if buckets[item] != NONE {
            let at = HEADER + DOT_WORDS * (offsets[buckets[item] * params.workgroups + workgroup] + places[item]);
            dots[at] = first + item;
            dots[at + 1u] = lefts[item];
            dots[at + 2u] = b_slot_of(first + item);
        }
    }
    if workgroup == 0u && lane < HEADER {
        dots[lane] = offsets[lane * params.workgroups];
    }
#endif
}
