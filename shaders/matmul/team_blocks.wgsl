// A team's set of columns that mostly come in groups. They are in blocks of MASK_BITS neighbours: the
// first SLOTS words of `table` are a hash table of blocks, and the next SLOTS have a bitmask for each.
// It is nearly empty, so nearly every column finds its block at the first probe.

fn clear_blocks() {
    #unroll
    for (var turn = 0u; turn < LANE_SLOTS; turn++) {
        atomicStore(&table[turn * LANES + lane], NONE);
        atomicStore(&table[SLOTS + turn * LANES + lane], 0u);
    }
}

// The table must have room. Returns how many blocks were new.
fn mark_blocks(steps: Steps) -> u32 {
    var claimed = 0u;
    #unroll
    for (var item = 0u; item < ITEMS; item++) {
        let block = steps.keys[item] / MASK_BITS;
        let bit = 1u << (steps.keys[item] % MASK_BITS);
        var slot = first_slot(block);
        // Many lanes have the same block, and their atomics would queue, so they look first.
        var found = atomicLoad(&table[slot]);
        let marks = atomicLoad(&table[SLOTS + slot]);
        if steps.keys[item] != NONE && (found != block || (marks & bit) == 0u) {
            for (var probe = 1u; found != block; probe++) {
                if found == NONE {
                    found = claim(slot, block);
                }
                if found == NONE {
                    claimed++;
                    found = block;
                } else if found != block {
                    slot = next_slot(slot, probe);
                    found = atomicLoad(&table[slot]);
                }
            }
            atomicOr(&table[SLOTS + slot], bit);
        }
        reconverge();
    }
    return claimed;
}

// The word beside the block of each step's column, which has been marked.
fn find_blocks(steps: Steps) -> array<u32, ITEMS> {
    var found: array<u32, ITEMS>;
    var words: array<u32, ITEMS>;
    #unroll
    for (var item = 0u; item < ITEMS; item++) {
        let slot = first_slot(steps.keys[item] / MASK_BITS);
        found[item] = atomicLoad(&table[slot]);
        words[item] = atomicLoad(&table[SLOTS + slot]);
    }
    #unroll
    for (var item = 0u; item < ITEMS; item++) {
        let block = steps.keys[item] / MASK_BITS;
        if steps.keys[item] != NONE && found[item] != block {
            var slot = first_slot(block);
            for (var probe = 1u; found[item] != block; probe++) {
                slot = next_slot(slot, probe);
                found[item] = atomicLoad(&table[slot]);
            }
            words[item] = atomicLoad(&table[SLOTS + slot]);
        }
        reconverge();
    }
    return words;
}
