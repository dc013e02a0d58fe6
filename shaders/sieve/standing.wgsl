// The order of the entries of a long row of A, as words whose digits can be counted.
//
// `selections` has SELECTION_WORDS for each row of more than `max_length` entries. They are a count for
// each value of a digit, the digits of the kth best entry that are known so far, and the number of
// entries that those digits show to be better.

const KNOWN = DIGIT_VALUES;
const BETTER = KNOWN + 3u;

// No two long rows start within the same `max_length` entries.
fn selection_of(row: Range) -> u32 {
    return row.start / params.max_length * SELECTION_WORDS;
}

// Three words, the weightiest first, which are less for a better entry. Of equal values the earlier is
// the better.
fn standing_of(entry: u32) -> vec3<u32> {
    let bits = bitcast<Bits>(key_of(a_values[entry]));
    let flip = select(NONE, 0u, params.keeps_least != 0u);
#if WIDE_VALUES
    return vec3(u32(bits >> 32u) ^ KEY_SIGN ^ flip, u32(bits) ^ flip, entry);
#else
    return vec3(bits ^ KEY_SIGN ^ flip, 0u, entry);
#endif
}

fn known_digits(row: Range) -> vec3<u32> {
    let at = selection_of(row) + KNOWN;
    return vec3(atomicLoad(&selections[at]), atomicLoad(&selections[at + 1u]), atomicLoad(&selections[at + 2u]));
}

// A standing has twelve digits of a byte each. This is where `digit` lies in its word.
fn digit_shift() -> u32 {
    return 24u - 8u * (params.digit % 4u);
}
