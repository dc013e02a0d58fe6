// Lays workgroups over `rows` rows of `cols` columns, and sums down each column, always by the same tree.
//
// Lanes stand 2^breadth_bits abreast, a column each. A tile of so many columns has `groups` workgroups,
// whose lanes take its rows in turns.

struct Station {
    group: u32,
    column: u32,
    // The lane's place among those of its workgroup that share the column, and their number.
    rank: u32,
    depth: u32,
    // The lane takes every `step`th row from `first_row` on. Past the last column it takes none.
    first_row: u32,
    step: u32,
}

fn station_of(workgroup: u32) -> Station {
    let tile = workgroup / params.groups;
    let group = workgroup - tile * params.groups;
    let column = (tile << params.breadth_bits) + (lane & ((1u << params.breadth_bits) - 1u));
    let rank = lane >> params.breadth_bits;
    let depth = LANES >> params.breadth_bits;
    let first_row = select(params.rows, group * depth + rank, column < params.cols);
    return Station(group, column, rank, depth, first_row, params.groups * depth);
}

// Whether this lane is the one that writes its workgroup's sum for a column.
fn leads_column(station: Station) -> bool {
    return station.rank == 0u && station.column < params.cols;
}

#if NORM
// The value of a magnitude, times LIFT.
fn raised(bits: PartBits) -> Part {
    return select(bitcast<Part>(bits) * LIFT, Part(bits) * LIFTED_UNIT, bits < LEAST_NORMAL_BITS);
}

// What undoes `raised`. The sum is rounded to LIFTED_UNIT, so its fraction is that of the subnormal value.
fn lowered(size: Part) -> Part {
    let subnormal = magnitude_of(size + LIFTED_NORMAL) - magnitude_of(LIFTED_NORMAL);
    return bitcast<Part>(select(magnitude_of(size * (Part(1) / LIFT)), subnormal, size < LIFTED_NORMAL));
}

// Only the ratio is squared, so it overflows or underflows only if the result does.
fn ordered_hypotenuse(lesser: Part, greater: Part) -> Part {
    let ratio = ratio_of(lesser, greater);
    return greater * sqrt(Part(1) + ratio * ratio);
}

// The root of the sum of two squares, also on a device that takes a subnormal value for zero.
fn hypotenuse(one: Part, other: Part) -> Part {
    let is_first = magnitude_of(one) > magnitude_of(other);
    let greater = magnitude_of(select(other, one, is_first));
    let lesser = magnitude_of(select(one, other, is_first));
    if greater >= INFINITY_BITS || lesser == PartBits(0) {
        return bitcast<Part>(greater);
    }
    if lesser < LEAST_NORMAL_BITS && greater < magnitude_of(Part(1)) {
        return lowered(ordered_hypotenuse(raised(lesser), raised(greater)));
    }
    return ordered_hypotenuse(bitcast<Part>(lesser), bitcast<Part>(greater));
}

fn combined(one: Value, other: Value) -> Value {
#if COMPLEX_VALUES
    return Value(hypotenuse(hypotenuse(one.x, one.y), hypotenuse(other.x, other.y)), Part(0));
#else
    return hypotenuse(one, other);
#endif
}
#else
fn combined(one: Value, other: Value) -> Value {
    return add(one, other);
}
#endif

var<workgroup> lane_sums: array<Value, LANES>;

// The sum over the workgroup's lanes that share this one's column. Every lane must call it.
fn column_total(value: Value) -> Value {
    let breadth = 1u << params.breadth_bits;
    lane_sums[lane] = value;
    workgroupBarrier();
    for (var distance = LANES / 2u; distance >= breadth; distance /= 2u) {
        if lane < distance {
            lane_sums[lane] = combined(lane_sums[lane], lane_sums[lane + distance]);
        }
        workgroupBarrier();
    }
    let total = lane_sums[lane & (breadth - 1u)];
    workgroupBarrier();
    return total;
}
