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
// The root of the sum of two squares. Only their ratio is squared, so it overflows or underflows only
// if the result does. Of two subnormal values, which a device may not divide, it is the greater.
fn hypotenuse(one: Part, other: Part) -> Part {
    let is_first = magnitude_of(one) > magnitude_of(other);
    let greater = magnitude_of(select(other, one, is_first));
    let size = bitcast<Part>(greater);
    if greater >= INFINITY_BITS || (greater | INFINITY_BITS) - INFINITY_BITS == greater {
        return size;
    }
    let ratio = ratio_of(select(one, other, is_first), size);
    return size * sqrt(Part(1) + ratio * ratio);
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
