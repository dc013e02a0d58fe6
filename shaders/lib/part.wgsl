// What `value.wgsl` and `complex.wgsl` share about a `Part`: a real float, or half of a complex one.

// Takes a subnormal value into the normal range. The least float is then LIFTED_UNIT, and the least normal one LIFTED_NORMAL.
const LIFT = Part(0x1p64);

#if WIDE_PARTS
alias Part = f64;
alias PartBits = u64;
const SIGN_BIT = 0x8000000000000000lu;
const MAGNITUDE_BITS = 0x7ffffffffffffffflu;
const INFINITY_BITS = 0x7ff0000000000000lu;
const LEAST_NORMAL_BITS = 0x0010000000000000lu;
const LIFTED_UNIT = Part(0x1p-1010);
const LIFTED_NORMAL = Part(0x1p-958);
#else
alias Part = f32;
alias PartBits = u32;
const SIGN_BIT = 0x80000000u;
const MAGNITUDE_BITS = 0x7fffffffu;
const INFINITY_BITS = 0x7f800000u;
const LEAST_NORMAL_BITS = 0x00800000u;
const LIFTED_UNIT = Part(0x1p-85);
const LIFTED_NORMAL = Part(0x1p-62);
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
