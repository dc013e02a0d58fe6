// A pruned product whose rows are dense. A workgroup takes a row, and sums it on chip band by band;
// only entries that may stay leave the chip.
//
// They go, in the order of their columns, to the row's `capacity` places in C. Whenever `crowd` of them
// wait there, all but the best `top_k` are dropped, and later ones must beat the last of those. The
// row's count, which may pass the capacity if there is no top-k, goes to the start of C's pattern.

// Marks in `table` the band's entries that may stay, and clears the sums of the others.
fn mark_candidates(row: u32, band: u32, cut: Candidate) {
    for (var slot = lane; slot < BAND; slot += LANES) {
        let sum = sums[slot];
        var stays = (cut.index == NONE || is_ahead(sum, cut.value)) && value_stays(sum);
        if stays {
            let is_entry = !is_empty_sum(sum) || has_bit(atomicLoad(&cancelled[slot / 32u]), slot);
            stays = is_entry && place_stays(row, row, band * BAND + slot);
        }
        if stays {
            mark(slot);
        } else {
            sums[slot] = empty_sum();
        }
    }
}

// Moves the marked entries to these places, as many as fit, and clears the marks and their sums.
fn move_candidates(band: u32, places: Range) {
    for (var word = lane; word < TABLE; word += LANES) {
        let ranked = atomicExchange(&table[word], 0u);
        var place = places.start + (ranked >> MASK_BITS);
        for (var marks = ranked & ((1u << MASK_BITS) - 1u); marks != 0u; marks &= marks - 1u) {
            let slot = word * MASK_BITS + firstTrailingBit(marks);
            if place < places.end {
                c_pattern[params.c_columns + place] = band * BAND + slot;
                c_values[place] = sums[slot];
            }
            sums[slot] = empty_sum();
            place++;
        }
    }
}

// Closes up the best `top_k` candidates, in their order, and returns the last of them.
fn keep_best(candidates: Range, count: ptr<function, u32>) -> Candidate {
    storageBarrier();
    let cut = find_cut(candidates);
    var end = candidates.start;
    for (var start = candidates.start; start < candidates.end; start += LANES) {
        let mine = candidate(min(start + lane, candidates.end - 1u));
        let column = c_pattern[params.c_columns + mine.index];
        let stays = start + lane < candidates.end && (mine.index == cut.index || is_better(mine, cut));
        storageBarrier();
        let scan = workgroup_scan(u32(stays));
        if stays {
            c_pattern[params.c_columns + end + scan.before] = column;
            c_values[end + scan.before] = mine.value;
        }
        end += scan.total;
    }
    storageBarrier();
    *count = min(as_uniform(end - candidates.start), params.top_k);
    return cut;
}

fn run(workgroup: u32) {
    let row = params.first_row + workgroup;
    let entries = Range(a_pattern[row], a_pattern[row + 1u]);
    let start = workgroup * params.capacity;
    var count = 0u;
    var cut = Candidate(Value(0), NONE);
    clear_sums();
    clear_bits(TABLE);
    for (var band = 0u; band < params.bands; band++) {
        for (var word = lane; word < BAND / 32u; word += LANES) {
            atomicStore(&cancelled[word], 0u);
        }
        if sum_band(entries, band) {
            mark_candidates(row, band, cut);
            let marked = rank_bits(TABLE);
            move_candidates(band, Range(start + min(count, params.capacity), start + params.capacity));
            count += marked;
        }
        if count > params.top_k && (count >= params.crowd || band + 1u == params.bands) {
            cut = keep_best(Range(start, start + count), &count);
        }
    }
    if lane == 0u {
        c_pattern[workgroup] = count;
    }
}
