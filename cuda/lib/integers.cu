// Index arithmetic.

// From `start` up to, but not including, `end`.
struct Range {
    u32 start;
    u32 end;
};

DEVICE u32 length_of(Range range) {
    return range.end - range.start;
}

// The first `length` of a range, or all of it.
DEVICE Range front_of(Range range, u32 length) {
    return Range{range.start, range.start + min(length, length_of(range))};
}

DEVICE u32 divide_up(u32 value, u32 divisor) {
    return value / divisor + u32(value % divisor != 0u);
}

// Whether bit `index` of a bitmap is set, given the word that holds it.
DEVICE bool has_bit(u32 word, u32 index) {
    return ((word >> (index % 32u)) & 1u) != 0u;
}

// The least n with 2^n ≥ value.
DEVICE u32 log2_up(u32 value) {
    return 32u - leading_zeros(max(value, 1u) - 1u);
}
