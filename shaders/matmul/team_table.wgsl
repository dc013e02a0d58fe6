// A hash table for each team, which between them take the first SLOTS words of `table`.

fn slot_bits() -> u32 {
    return log2_up(SLOTS) - team.bits;
}

fn first_slot(key: u32) -> u32 {
    return team_word(hash_of(key, slot_bits()));
}

// Triangular steps visit every slot.
fn next_slot(slot: u32, probe: u32) -> u32 {
    return (slot + (probe << team.bits)) % SLOTS;
}

struct Slots {
    items: array<u32, ITEMS>,
    // How many of them were free.
    claimed: u32,
}

// Finds or claims a slot for each step's column. The table must have room.
fn insert_keys(steps: Steps) -> Slots {
    var slots = Slots();
    var found = steps.keys;
    #unroll
    for (var item = 0u; item < ITEMS; item++) {
        slots.items[item] = first_slot(steps.keys[item]);
        if steps.keys[item] != NONE {
            found[item] = claim(slots.items[item], steps.keys[item]);
        }
    }
    #unroll
    for (var item = 0u; item < ITEMS; item++) {
        for (var probe = 1u; found[item] != NONE && found[item] != steps.keys[item]; probe++) {
            slots.items[item] = next_slot(slots.items[item], probe);
            found[item] = claim(slots.items[item], steps.keys[item]);
        }
        reconverge();
        slots.claimed += u32(found[item] != steps.keys[item]);
    }
    return slots;
}
