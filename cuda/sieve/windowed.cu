// A pruned product whose rows are dense. A workgroup takes a row, and sums it on chip band by band;
// only entries that may stay leave the chip.
// shaders/sieve/windowed.wgsl explains the method.

// Marks in `table` the band's entries that may stay, and clears the sums of the others.
DEVICE void mark_candidates(const Arguments& args, u32 row, u32 band, Candidate cut) {
    for (u32 slot = lane; slot < BAND; slot += LANES) {
        const auto sum = sums[slot];
        auto stays =
            (cut.index == NONE || is_ahead(args, sum, cut.value)) && value_stays(args, sum);
        if (stays) {
            const auto is_entry = !(sum == IDENTITY) || has_bit(cancelled[slot / 32u], slot);
            stays = is_entry && place_stays(args, row, row, band * BAND + slot);
        }
        if (stays) {
            mark(slot);
        } else {
            sums[slot] = IDENTITY;
        }
    }
}

// Moves the marked entries to these places, as many as fit, and clears the marks and their sums.
DEVICE void move_candidates(const Arguments& args, u32 band, Range places) {
    for (u32 word = lane; word < TABLE; word += LANES) {
        const auto ranked = atomicExch(&table[word], 0u);
        auto place = places.start + (ranked >> WORD_BITS);
        for (u32 marks = ranked & ((1u << WORD_BITS) - 1u); marks != 0u; marks &= marks - 1u) {
            const auto slot = word * WORD_BITS + first_bit(marks);
            if (place < places.end) {
                args.c_pattern[args.c_columns + place] = band * BAND + slot;
                args.c_values[place] = sums[slot];
            }
            sums[slot] = IDENTITY;
            place++;
        }
    }
}

// Closes up the best `top_k` candidates, in their order, and returns the last of them.
//
// They are counted, so that the pattern stays valid even if a driver's comparisons let a NaN in.
DEVICE Candidate keep_best(const Arguments& args, Range candidates, u32& count) {
    barrier();
    const auto cut = find_cut(args, candidates);
    auto end = candidates.start;
    for (u32 start = candidates.start; start < candidates.end; start += LANES) {
        const auto mine = candidate(args, min(start + lane, candidates.end - 1u));
        const auto column = args.c_pattern[args.c_columns + mine.index];
        const auto stays = start + lane < candidates.end &&
                           (mine.index == cut.index || is_better(args, mine, cut));
        barrier();
        const auto scan = workgroup_scan(u32(stays));
        if (stays) {
            args.c_pattern[args.c_columns + end + scan.before] = column;
            args.c_values[end + scan.before] = mine.value;
        }
        end += scan.total;
    }
    barrier();
    count = min(end - candidates.start, args.top_k);
    return cut;
}

DEVICE void run(const Arguments& args, u32 workgroup) {
    const auto row = args.first_row + workgroup;
    const auto entries = Range{args.a_pattern[row], args.a_pattern[row + 1u]};
    const auto start = workgroup * args.capacity;
    u32 count = 0u;
    auto cut = Candidate{Value(0), NONE};
    clear_sums();
    clear_bits(TABLE);
    for (u32 band = 0u; band < args.bands; band++) {
        for (u32 word = lane; word < BAND / 32u; word += LANES) {
            cancelled[word] = 0u;
        }
        if (sum_band(args, entries, band)) {
            mark_candidates(args, row, band, cut);
            const auto marked = rank_bits(TABLE);
            move_candidates(args, band,
                            Range{start + min(count, args.capacity), start + args.capacity});
            count += marked;
        }
        if (count > args.top_k && (count >= args.crowd || band + 1u == args.bands)) {
            cut = keep_best(args, Range{start, start + count}, count);
        }
    }
    if (lane == 0u) {
        args.c_pattern[workgroup] = count;
    }
}
