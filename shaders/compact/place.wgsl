// Reads the bits in `kept`, whose counts for each word have been scanned into `offsets`.

fn is_kept(entry: u32) -> bool {
    return has_bit(kept[entry / 32u], entry);
}

// How many bits are set before the entry's.
fn place_of(entry: u32) -> u32 {
    return offsets[entry / 32u] + countOneBits(kept[entry / 32u] & ((1u << (entry % 32u)) - 1u));
}
