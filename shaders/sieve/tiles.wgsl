// Goes through the entries of A's long rows. A workgroup takes a tile of `tile_entries`, which is too
// short to hold such a row, and so meets at most one at each of its ends.
//
// Without KEEP it counts the values of `digit`, among the entries whose earlier digits are those of
// the row's kth best. With KEEP all the digits are known, and it keeps that entry and the better ones.

#if KEEP
fn take(row: Range, part: Range) {
    var cut = vec3(NONE, NONE, NONE);
    if part.start < part.end && length_of(row) > params.top_k {
        cut = known_digits(row);
    }
    for (var entry = part.start + lane; entry < part.end; entry += LANES) {
        let own = standing_of(entry);
        if own.x < cut.x || (own.x == cut.x && (own.y < cut.y || (own.y == cut.y && own.z <= cut.z))) {
            keep(entry);
        }
    }
}
#else
var<workgroup> digit_counts: array<atomic<u32>, DIGIT_VALUES>;

// The bits of a word of a standing that come before `digit`.
fn earlier_bits(word: u32) -> u32 {
    let own = ~(NONE >> (24u - digit_shift()));
    return select(select(0u, own, word == params.digit / 4u), NONE, word < params.digit / 4u);
}

// There is a lane for each value of a digit. Every lane must call it.
fn take(row: Range, part: Range) {
    atomicStore(&digit_counts[lane], 0u);
    workgroupBarrier();
    var known = vec3(0u, 0u, 0u);
    if part.start < part.end {
        known = known_digits(row);
    }
    for (var entry = part.start + lane; entry < part.end; entry += LANES) {
        let own = standing_of(entry);
        if (own.x & earlier_bits(0u)) == known.x && (own.y & earlier_bits(1u)) == known.y && (own.z & earlier_bits(2u)) == known.z {
            let word = select(select(own.z, own.y, params.digit < 8u), own.x, params.digit < 4u);
            atomicAdd(&digit_counts[(word >> digit_shift()) % DIGIT_VALUES], 1u);
        }
    }
    workgroupBarrier();
    let count = atomicLoad(&digit_counts[lane]);
    if count != 0u {
        atomicAdd(&selections[selection_of(row) + lane], count);
    }
}
#endif

fn run(workgroup: u32) {
    let tile = front_of(Range(workgroup * params.tile_entries, params.entries), params.tile_entries);
    for (var side = 0u; side < 2u; side++) {
        let number = row_of(select(tile.end - 1u, tile.start, side == 0u));
        let row = Range(row_offset(number), row_offset(number + 1u));
        let is_new = side == 0u || row.start > tile.start;
        let part = Range(max(row.start, tile.start), min(row.end, tile.end));
        take(row, front_of(part, select(0u, NONE, is_new && length_of(row) > params.max_length)));
    }
}
