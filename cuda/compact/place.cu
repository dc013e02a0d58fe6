// Reads the bits in `kept`, whose counts for each word have been scanned into `offsets`.

DEVICE bool is_kept(const Arguments& args, u32 entry) {
    return has_bit(args.kept[entry / 32u], entry);
}

// How many bits are set before the entry's.
DEVICE u32 place_of(const Arguments& args, u32 entry) {
    return args.offsets[entry / 32u] +
           count_bits(args.kept[entry / 32u] & ((1u << (entry % 32u)) - 1u));
}
