// Computes dots that share their row of A with many others. A workgroup takes SLICE dots. For each
// run of them with the same row, it puts that row in a hash table on chip, and its teams of
// 2^width_bits lanes stream rows of Bᵀ through the table, ITEMS loads in flight for each lane.
//
// Most columns miss, and a warp probes for as long as its unluckiest lane. So the columns first meet
// the sketch, a bit for each hash of the row's columns, and only those that pass it go on to the table.

var<workgroup> sketch: array<atomic<u32>, SKETCH_WORDS>;
var<workgroup> pairs: array<Pair, SLICE>;
#if READS_LEFT
// The value of A for each slot of the table.
var<workgroup> scales: array<Value, TABLE>;

fn scale_at(slot: u32) -> Value {
    return scales[slot];
}
#else
fn scale_at(slot: u32) -> Value {
    return empty_sum();
}
#endif

fn sketch_bit(key: u32) -> u32 {
    return hash_of(key, log2_up(SKETCH_WORDS) + 5u);
}

fn build_table(a: Range, bits: u32) {
    for (var word = lane; word < SKETCH_WORDS; word += LANES) {
        atomicStore(&sketch[word], 0u);
    }
    for (var slot = lane; slot < (1u << bits); slot += LANES) {
        atomicStore(&table[slot], NONE);
    }
    workgroupBarrier();
    for (var entry = a.start + lane; entry < a.end; entry += LANES) {
        let bit = sketch_bit(a_index(entry));
        atomicOr(&sketch[bit / 32u], 1u << (bit % 32u));
#if READS_LEFT
        let slot = insert_key(a_index(entry), 0u, bits, NONE);
        scales[slot] = a_values[entry];
#else
        insert_key(a_index(entry), 0u, bits, NONE);
#endif
    }
    workgroupBarrier();
}

fn stream(b: Range, width: u32, bits: u32) -> Dot {
    var share = Dot(empty_sum(), 0u);
    for (var first = b.start + (lane & (width - 1u)); first < b.end; first += ITEMS * width) {
        var keys: array<u32, ITEMS>;
        #unroll
        for (var item = 0u; item < ITEMS; item++) {
            keys[item] = b_index(min(first + item * width, b.end - 1u));
        }
        var passed = 0u;
        #unroll
        for (var item = 0u; item < ITEMS; item++) {
            let bit = sketch_bit(keys[item]);
            passed |= ((atomicLoad(&sketch[bit / 32u]) >> (bit % 32u)) & u32(first + item * width < b.end)) << item;
        }
        while passed != 0u {
            let entry = first + firstTrailingBit(passed) * width;
            let slot = find_key(b_index(entry), bits);
            if slot != NONE {
                share = Dot(add(share.sum, multiply(scale_at(slot), b_values[entry])), share.matches + 1u);
            }
            passed &= passed - 1u;
        }
    }
    return share;
}

fn run(workgroup: u32) {
    let mine = front_of(Range(params.first_dot + workgroup * SLICE, params.end_dot), SLICE);
    var a_slot = NONE;
    if lane < length_of(mine) {
        let pair = load_pair(mine.start + lane);
        pairs[lane] = pair;
        a_slot = pair.a_slot;
    }
    workgroupBarrier();
    let width = 1u << params.width_bits;
    var matches = 0u;
    var first = 0u;
    while first < length_of(mine) {
        let end = as_uniform(workgroup_max(select(0u, lane + 1u, a_slot == pairs[first].a_slot)));
        let bits = min(log2_up(length_of(pairs[first].a)) + SPARE_BITS, log2_up(TABLE));
        build_table(pairs[first].a, bits);
        for (var turn = first; turn < end; turn += LANES >> params.width_bits) {
            let index = turn + (lane >> params.width_bits);
            let share = stream(front_of(pairs[min(index, end - 1u)].b, select(0u, NONE, index < end)), width, bits);
            let whole = team_dot(share, width);
            if (lane & (width - 1u)) == 0u && index < end {
                store_dot(pairs[index].entry, whole);
            }
            matches += share.matches;
        }
        first = end;
    }
    tally_products(matches);
}
