// What `value.wgsl` and `complex.wgsl` share about a `Part`: a real float, or half of a complex one.

#if WIDE_PARTS
alias Part = f64;
alias PartBits = u64;
const SIGN_BIT = 0x8000000000000000lu;
const MAGNITUDE_BITS = 0x7ffffffffffffffflu;
const INFINITY_BITS = 0x7ff0000000000000lu;
#else
alias Part = f32;
alias PartBits = u32;
const SIGN_BIT = 0x80000000u;
const MAGNITUDE_BITS = 0x7fffffffu;
const INFINITY_BITS = 0x7f800000u;
#endif

fn magnitude_of(part: Part) -> PartBits {
    return bitcast<PartBits>(part) & MAGNITUDE_BITS;
}

fn negated_part(part: Part) -> Part {
    return bitcast<Part>(bitcast<PartBits>(part) ^ SIGN_BIT);
}

// WGSL promises a quotient only for a divisor up to a quarter of the greatest float, and NVIDIA's
// Vulkan driver gives 0 beyond that.
fn ratio_of(one: Part, other: Part) -> Part {
    let factor = select(Part(1), Part(0.25), magnitude_of(other) > magnitude_of(Part(0x1p64)));
    return (one * factor) / (other * factor);
}
