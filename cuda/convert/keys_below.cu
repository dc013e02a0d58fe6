// A search of the sorted `keys`.

// How many of the first `count` are less than `key`.
DEVICE u32 keys_below(const Arguments& args, u32 key, u32 count) {
    auto gap = Range{0u, count};
    while (gap.start < gap.end) {
        const auto middle = gap.start + length_of(gap) / 2u;
        if (args.keys[middle] < key) {
            gap.start = middle + 1u;
        } else {
            gap.end = middle;
        }
    }
    return gap.start;
}
