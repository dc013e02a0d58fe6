// TABLE words on chip that hold a set of keys, either as a bitmap or as a hash table.
// Insertion uses integer atomics, so the set does not depend on the order of the lanes.

__shared__ u32 table[TABLE];

// A slot among 2^bits. Fibonacci hashing takes the high bits, so even powers of two spread.
DEVICE u32 hash_of(u32 key, u32 bits) {
    return (key * 0x9e3779b1u) >> (32u - bits);
}

// Puts a key in a slot if that holds NONE. Returns what it held.
DEVICE u32 claim(u32 slot, u32 key) {
    return atomicCAS(&table[slot], NONE, key);
}

// Finds or claims the slot of `key` among the 2^bits that start at `base`. Returns NONE after
// `probes` slots that hold other keys.
DEVICE u32 insert_key(u32 key, u32 base, u32 bits, u32 probes) {
    u32 slot = hash_of(key, bits);
    for (u32 step = 0u; step < probes; step++) {
        // Triangular steps visit every slot.
        slot = (slot + step) & ((1u << bits) - 1u);
        const u32 found = claim(base + slot, key);
        if (found == NONE || found == key) {
            return base + slot;
        }
    }
    return NONE;
}

// The slot of `key` among the first 2^bits, or NONE. The table must have a free slot.
DEVICE u32 find_key(u32 key, u32 bits) {
    u32 slot = hash_of(key, bits);
    u32 found = table[slot];
    for (u32 step = 1u; found != key && found != NONE; step++) {
        slot = (slot + step) & ((1u << bits) - 1u);
        found = table[slot];
    }
    return found == key ? slot : NONE;
}
