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
    if length_of(entries) <= LEAST_BLOCK {
        return sum_entries(entries, first_pack);
    }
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

fn column_of(first_pack: u32, item: u32, part: u32) -> u32 {
    return (first_pack + item * BREADTH) * PACK + part;
}

#if FUSED
// The tile's cells. Usually all their drafts are sure, and no load waits for another.
fn finish_tile(sums: Tile, x_row: u32, first_pack: u32) -> Tile {
    var facts: array<Facts, ACROSS * PACK>;
    var x_facts: Facts;
    if params.norm_rows != 0u {
        x_facts = facts_of(x_row);
        #unroll
        for (var item = 0u; item < ACROSS; item++) {
            #unroll
            for (var part = 0u; part < PACK; part++) {
                let column = min(column_of(first_pack, item, part), params.cols - 1u);
                facts[item * PACK + part] = facts_of(params.first_y_norm + column);
            }
        }
    }
    var cells: Tile;
    var unsure = 0u;
    #unroll
    for (var item = 0u; item < ACROSS; item++) {
        #unroll
        for (var part = 0u; part < PACK; part++) {
            let drafted = draft(sums[item].items[part], x_facts, facts[item * PACK + part]);
            let is_inside = column_of(first_pack, item, part) < params.cols;
            cells[item].items[part] = select(sums[item].items[part], drafted.cell, is_inside);
            unsure |= u32(is_inside & !drafted.is_sure) << (item * PACK + part);
        }
    }
    // The cell is picked out by comparing, since an index would move the tiles out of the registers.
    for (; unsure != 0u; unsure &= unsure - 1u) {
        let place = firstTrailingBit(unsure);
        var sum = Value(0);
        #unroll
        for (var item = 0u; item < ACROSS; item++) {
            #unroll
            for (var part = 0u; part < PACK; part++) {
                sum = select(sum, sums[item].items[part], place == item * PACK + part);
            }
        }
        let cell = finish(sum, x_row, column_of(first_pack, place / PACK, place % PACK));
        #unroll
        for (var item = 0u; item < ACROSS; item++) {
            #unroll
            for (var part = 0u; part < PACK; part++) {
                cells[item].items[part] = select(cells[item].items[part], cell, place == item * PACK + part);
            }
        }
    }
    return cells;
}
#else
fn finish_tile(sums: Tile, x_row: u32, first_pack: u32) -> Tile {
    var cells = sums;
    #unroll
    for (var item = 0u; item < ACROSS; item++) {
        #unroll
        for (var part = 0u; part < PACK; part++) {
            if column_of(first_pack, item, part) < params.cols {
                cells[item].items[part] = dense_cell(cells[item].items[part]);
            }
        }
    }
    return cells;
}
#endif

fn run(workgroup: u32) {
    let tile = workgroup / params.groups;
    let row = (workgroup - tile * params.groups) * (LANES / BREADTH) + lane / BREADTH;
    let x_row = params.a_first_row + row;
    if row >= params.rows || are_mirrored(x_row, Range(tile * TILE_PACKS * PACK, (tile + 1u) * TILE_PACKS * PACK)) {
        return;
    }
    let first_pack = tile * TILE_PACKS + lane % BREADTH;
    let row_packs = params.x_stride / PACK;
    let cells = finish_tile(sum_row(Range(a_pattern[x_row], a_pattern[x_row + 1u]), first_pack), x_row, first_pack);
    #unroll
    for (var item = 0u; item < ACROSS; item++) {
        let pack = first_pack + item * BREADTH;
        if pack < row_packs {
            k_values[(params.k_first + row * params.k_stride) / PACK + pack] = packed(cells[item]);
        }
    }
}
