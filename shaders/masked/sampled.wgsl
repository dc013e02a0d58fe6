// SDDMM: the dots of two full matrices at a mask's entries. Each lane finds the two rows of one
// entry. Then its team of 2^width_bits lanes takes its members' entries in turn, with ITEMS packs of
// both rows in each lane; so the sums are written coalesced. Neighbouring entries mostly share their
// row of A, which then stays in registers.

fn run(workgroup: u32) {
    // Lanes past the end repeat the last entry, to keep their teams whole.
    let entry = min(workgroup * LANES + lane, params.entries - 1u);
    let a_first = a_slot_of(row_of(entry)) * params.packs;
    let b_first = b_slot_of(entry) * params.packs;
    let width = 1u << params.width_bits;
    let member = lane & (width - 1u);
    var mine = empty_sum();
    for (var first = 0u; first < params.packs; first += ITEMS * width) {
        var lefts: array<Pack, ITEMS>;
        var loaded_row = NONE;
        for (var turn = 0u; turn < width; turn++) {
            let a_row = shuffle(a_first, turn, width);
            let b_row = shuffle(b_first, turn, width);
            var rights: array<Pack, ITEMS>;
            #unroll
            for (var item = 0u; item < ITEMS; item++) {
                let pack = min(first + item * width + member, params.packs - 1u);
                rights[item] = unpack(b_values[b_row + pack]);
                if a_row != loaded_row {
                    lefts[item] = unpack(a_values[a_row + pack]);
                }
            }
            loaded_row = a_row;
            var share = empty_sum();
            #unroll
            for (var item = 0u; item < ITEMS; item++) {
                if first + item * width + member < params.packs {
                    #unroll
                    for (var part = 0u; part < PACK; part++) {
                        share = add(share, multiply(lefts[item].items[part], rights[item].items[part]));
                    }
                }
            }
            let sum = team_add(share, width);
            mine = select(mine, add(mine, sum), turn == member);
        }
    }
    if workgroup * LANES + lane < params.entries {
        c_values[entry] = mine;
    }
}
