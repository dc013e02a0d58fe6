// Gram cells from a dense copy of Yᵀ, given as X. BREADTH lanes take a row of the left operand and
// a tile of columns, ACROSS packs each. Neighbouring workgroups share a tile, which so stays in the cache.

const TILE_PACKS = BREADTH * ACROSS;

alias Tile = array<Pack, ACROSS>;

// The sums of these entries' products. The semiring is plus-times, so they start at zero.
fn sum_entries(entries: Range, first_pack: u32) -> Tile {
    let row_packs = params.x_stride / PACK;
    var sums: Tile;
    for (var entry = entries.start; entry < entries.end; entry++) {
        let first = params.x_first / PACK + a_pattern[params.a_columns + entry] * row_packs;
        let scale = a_values[entry];
        #unroll
        for (var item = 0u; item < ACROSS; item++) {
            let factors = unpack(x_values[first + min(first_pack + item * BREADTH, row_packs - 1u)]);
            #unroll
            for (var part = 0u; part < PACK; part++) {
                sums[item].items[part] = add(sums[item].items[part], multiply(scale, factors.items[part]));
            }
        }
    }
    return sums;
}

// Under a kernel function, a long row is summed in blocks of about the root of its length. That
// bounds the rounding closely enough for `finish` to trust the sums of dense data.
fn sum_row(entries: Range, first_pack: u32) -> Tile {
#if FUSED
    let block = max(u32(sqrt(f32(length_of(entries)))) + 1u, LEAST_BLOCK);
    var sums: Tile;
    for (var start = entries.start; start < entries.end; start += block) {
        let more = sum_entries(front_of(Range(start, entries.end), block), first_pack);
        #unroll
        for (var item = 0u; item < ACROSS; item++) {
            #unroll
            for (var part = 0u; part < PACK; part++) {
                sums[item].items[part] += more[item].items[part];
            }
        }
    }
    return sums;
#else
    return sum_entries(entries, first_pack);
#endif
}

fn run(workgroup: u32) {
    let tile = workgroup / params.groups;
    let row = (workgroup - tile * params.groups) * (LANES / BREADTH) + lane / BREADTH;
    let x_row = params.a_first_row + row;
    if row >= params.rows || are_mirrored(x_row, Range(tile * TILE_PACKS * PACK, (tile + 1u) * TILE_PACKS * PACK)) {
        return;
    }
    let first_pack = tile * TILE_PACKS + lane % BREADTH;
    let row_packs = params.x_stride / PACK;
    var sums = sum_row(Range(a_pattern[x_row], a_pattern[x_row + 1u]), first_pack);
    #unroll
    for (var item = 0u; item < ACROSS; item++) {
        let pack = first_pack + item * BREADTH;
        #unroll
        for (var part = 0u; part < PACK; part++) {
            if pack * PACK + part < params.cols {
                sums[item].items[part] = finish(sums[item].items[part], x_row, pack * PACK + part);
            }
        }
        if pack < row_packs {
            k_values[(params.k_first + row * params.k_stride) / PACK + pack] = packed(sums[item]);
        }
    }
}
