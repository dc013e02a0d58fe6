// A bitmap on chip that gives each set bit its rank, which sorts and merges small keys at once.
//
// A word of `table` holds MASK_BITS bits in its low half, and in its high half the number of bits
// set before it, so a rank is one load. At most 2^16 bits may be set.

fn words_for(bits: u32) -> u32 {
    return (bits + MASK_BITS - 1u) / MASK_BITS;
}

fn clear_bits(words: u32) {
    for (var word = lane; word < words; word += LANES) {
        atomicStore(&table[word], 0u);
    }
    workgroupBarrier();
}

fn mark(bit: u32) {
    atomicOr(&table[bit / MASK_BITS], 1u << (bit % MASK_BITS));
}

// Counts the bits of the first `words` words, after which `rank_of` works. Every lane must call it.
fn rank_bits(words: u32) -> u32 {
    workgroupBarrier();
    // An odd stride keeps neighbouring lanes in different memory banks.
    let stride = ((words + LANES - 1u) / LANES) | 1u;
    let end = min(lane * stride + stride, words);
    var bits = 0u;
    for (var word = lane * stride; word < end; word++) {
        bits += countOneBits(atomicLoad(&table[word]));
    }
    let scan = workgroup_scan(bits);
    var before = scan.before;
    for (var word = lane * stride; word < end; word++) {
        let marks = atomicLoad(&table[word]);
        atomicStore(&table[word], (before << MASK_BITS) | marks);
        before += countOneBits(marks);
    }
    workgroupBarrier();
    return as_uniform(scan.total);
}

fn is_marked(bit: u32) -> bool {
    return (atomicLoad(&table[bit / MASK_BITS]) & (1u << (bit % MASK_BITS))) != 0u;
}

fn rank_in(word: u32, bit: u32) -> u32 {
    return (word >> MASK_BITS) + countOneBits(word & ((1u << bit) - 1u));
}

// How many set bits come before this one.
fn rank_of(bit: u32) -> u32 {
    return rank_in(atomicLoad(&table[bit / MASK_BITS]), bit % MASK_BITS);
}
