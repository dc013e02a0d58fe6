// A search of the sorted `keys`.

// How many of the first `count` are less than `key`.
fn keys_below(key: u32, count: u32) -> u32 {
    var gap = Range(0u, count);
    while gap.start < gap.end {
        let middle = gap.start + length_of(gap) / 2u;
        if keys[middle] < key {
            gap.start = middle + 1u;
        } else {
            gap.end = middle;
        }
    }
    return gap.start;
}
