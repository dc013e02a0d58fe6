// Ranks keys of any size that the lanes hold in registers, KEYS each, with a trie of bitmaps.
//
// The top level ranks the keys' leading bits; each further level gives every distinct prefix a word
// and ranks four more bits. It compares nothing, and equal keys get equal ranks.

const LEVEL_BITS = 4u;

// Key n of a lane is number n · LANES + lane of the workgroup's.
struct Keys {
    items: array<u32, KEYS>,
}

// Finds the rank of each of the first `count` keys among the distinct ones, and returns how many of
// those there are. No key is above `greatest`; at most `most` differ, and `table` has a
// word for each. Every lane must call it.
fn rank_keys(keys: Keys, count: u32, most: u32, greatest: u32, ranks: ptr<function, Keys>) -> u32 {
    var shift = 0u;
    while (greatest >> shift) / MASK_BITS >= TABLE {
        shift += LEVEL_BITS;
    }
    var nodes = Keys();
    #unroll
    for (var item = 0u; item < KEYS; item++) {
        nodes.items[item] = keys.items[item] >> shift;
    }
    var words = (greatest >> shift) / MASK_BITS + 1u;
    loop {
        workgroupBarrier();
        clear_bits(words);
        #unroll
        for (var item = 0u; item < KEYS; item++) {
            if item * LANES + lane < count {
                mark(nodes.items[item]);
            }
        }
        words = rank_bits(words);
        #unroll
        for (var item = 0u; item < KEYS; item++) {
            if item * LANES + lane < count {
                nodes.items[item] = rank_of(nodes.items[item]);
            }
        }
        // Once every distinct key has a prefix of its own, the lower bits cannot change the order.
        if words == most || shift == 0u {
            break;
        }
        shift -= LEVEL_BITS;
        #unroll
        for (var item = 0u; item < KEYS; item++) {
            nodes.items[item] = nodes.items[item] * MASK_BITS + (keys.items[item] >> shift) % MASK_BITS;
        }
    }
    workgroupBarrier();
    *ranks = nodes;
    return words;
}
