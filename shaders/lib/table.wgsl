// TABLE words on chip that hold a set of keys, either as a bitmap or as a hash table.
// Insertion uses integer atomics, so the set does not depend on the order of the lanes.

var<workgroup> table: array<atomic<u32>, TABLE>;

// A slot among 2^bits. Fibonacci hashing takes the high bits, so even powers of two spread.
fn hash_of(key: u32, bits: u32) -> u32 {
    return (key * 0x9e3779b1u) >> (32u - bits);
}

// Puts a key in a slot if that holds NONE. Returns what it held.
fn claim(slot: u32, key: u32) -> u32 {
    var swap = atomicCompareExchangeWeak(&table[slot], NONE, key);
    // A weak exchange may fail for no reason.
    while !swap.exchanged && swap.old_value == NONE {
        swap = atomicCompareExchangeWeak(&table[slot], NONE, key);
    }
    return swap.old_value;
}

// Finds or claims the slot of `key` among the 2^bits that start at `base`. Returns NONE after
// `probes` slots that hold other keys.
fn insert_key(key: u32, base: u32, bits: u32, probes: u32) -> u32 {
    var slot = hash_of(key, bits);
    for (var step = 0u; step < probes; step++) {
        // Triangular steps visit every slot.
        slot = (slot + step) & ((1u << bits) - 1u);
        let found = claim(base + slot, key);
        if found == NONE || found == key {
            return base + slot;
        }
    }
    return NONE;
}

// The slot of `key` among the first 2^bits, or NONE. The table must have a free slot.
fn find_key(key: u32, bits: u32) -> u32 {
    var slot = hash_of(key, bits);
    var found = atomicLoad(&table[slot]);
    for (var step = 1u; found != key && found != NONE; step++) {
        slot = (slot + step) & ((1u << bits) - 1u);
        found = atomicLoad(&table[slot]);
    }
    return select(NONE, slot, found == key);
}
