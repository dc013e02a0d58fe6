// Index arithmetic.

// From `start` up to, but not including, `end`.
struct Range {
    start: u32,
    end: u32,
}

fn length_of(range: Range) -> u32 {
    return range.end - range.start;
}

// The first `length` of a range, or all of it.
fn front_of(range: Range, length: u32) -> Range {
    return Range(range.start, range.start + min(length, length_of(range)));
}

fn divide_up(value: u32, divisor: u32) -> u32 {
    return value / divisor + u32(value % divisor != 0u);
}

// Whether bit `index` of a bitmap is set, given the word that holds it.
fn has_bit(word: u32, index: u32) -> bool {
    return ((word >> (index % 32u)) & 1u) != 0u;
}

// The least n with 2^n ≥ value.
fn log2_up(value: u32) -> u32 {
    return 32u - countLeadingZeros(max(value, 1u) - 1u);
}
