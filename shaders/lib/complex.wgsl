// What every kernel with a complex scalar can ask of a `Value`, whose `x` is the real part and `y`
// the imaginary one. It takes the place of `value.wgsl`, and has nothing that needs an order.
//
// Parts are tested by their bits, for the reasons given there.

// The part with this low and this high word of bits.
fn part_of(low: u32, high: u32) -> Part {
#if WIDE_PARTS
    return bitcast<Part>(PartBits(low) | (PartBits(high) << 32u));
#else
    return bitcast<Part>(low);
#endif
}

// The value with these words of bits, as parameters carry it.
fn value_of_parts(low: u32, high: u32, imaginary_low: u32, imaginary_high: u32) -> Value {
    return Value(part_of(low, high), part_of(imaginary_low, imaginary_high));
}

fn truth_of(holds: bool) -> Value {
    return Value(Part(u32(holds)), Part(0));
}

// The number of a row or a column.
fn value_of_index(index: u32) -> Value {
    return Value(Part(index), Part(0));
}

fn are_equal_parts(one: Part, other: Part) -> bool {
    let are_zeros = (magnitude_of(one) | magnitude_of(other)) == PartBits(0);
    return are_zeros || bitcast<PartBits>(one) == bitcast<PartBits>(other);
}

// Whether either part is NaN.
fn is_nan(value: Value) -> bool {
    return magnitude_of(value.x) > INFINITY_BITS || magnitude_of(value.y) > INFINITY_BITS;
}

fn is_zero(value: Value) -> bool {
    return (magnitude_of(value.x) | magnitude_of(value.y)) == PartBits(0);
}

fn are_equal(one: Value, other: Value) -> bool {
    return !is_nan(one) && are_equal_parts(one.x, other.x) && are_equal_parts(one.y, other.y);
}

fn negated(value: Value) -> Value {
    return Value(negated_part(value.x), negated_part(value.y));
}

fn conjugate(value: Value) -> Value {
    return Value(value.x, negated_part(value.y));
}

// Whether the imaginary part is the greater in size.
fn is_steep(value: Value) -> bool {
    return magnitude_of(value.y) > magnitude_of(value.x);
}

// The modulus. Only the ratio of the parts is squared, so it overflows only if the result does.
fn absolute(value: Value) -> Value {
    let sizes = select(value, value.yx, is_steep(value));
    let greater = bitcast<Part>(magnitude_of(sizes.x));
    if magnitude_of(sizes.y) == PartBits(0) || magnitude_of(greater) >= INFINITY_BITS {
        return Value(greater, Part(0));
    }
    let ratio = ratio_of(sizes.y, greater);
    return Value(greater * sqrt(Part(1) + ratio * ratio), Part(0));
}

fn product_of(one: Value, other: Value) -> Value {
    return Value(one.x * other.x - one.y * other.y, one.x * other.y + one.y * other.x);
}

// Smith's division, which squares no part. Turning both values by a right angle makes the divisor's
// real part its greater one.
fn quotient_of(one: Value, other: Value) -> Value {
    let dividend = select(one, Value(one.y, -one.x), is_steep(other));
    let divisor = select(other, Value(other.y, -other.x), is_steep(other));
    let slope = ratio_of(divisor.y, divisor.x);
    let size = divisor.x + divisor.y * slope;
    return Value(ratio_of(dividend.x + dividend.y * slope, size), ratio_of(dividend.y - dividend.x * slope, size));
}
