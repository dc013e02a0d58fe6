// Sorts what a team's hash table holds. The keys go to registers, KEYS a lane, and through Batcher's
// bitonic network. Key n of member m is number m · KEYS + n.

struct Keys {
    items: array<u32, KEYS>,
}

// Orders each key that lacks the bit `distance` with the one whose number differs by `flipped`.
fn order_within(keys: ptr<function, Keys>, distance: u32, flipped: u32) {
    #unroll
    for (var pair = 0u; pair < PAIRS; pair++) {
        let low = pair + (pair & ~(distance - 1u));
        let one = (*keys).items[low];
        let other = (*keys).items[low ^ flipped];
        (*keys).items[low] = min(one, other);
        (*keys).items[low ^ flipped] = max(one, other);
    }
}

// The same with the keys of the lane whose number differs by `mask`, of which `distance` is the top bit.
fn order_across(keys: ptr<function, Keys>, distance: u32, mask: u32, flipped: u32) {
    let mine = *keys;
#if !ONE_SUBGROUP
    workgroupBarrier();
    #unroll
    for (var item = 0u; item < KEYS; item++) {
        atomicStore(&table[item * LANES + lane], mine.items[item]);
    }
    workgroupBarrier();
#endif
    #unroll
    for (var item = 0u; item < KEYS; item++) {
#if ONE_SUBGROUP
        let other = subgroupShuffleXor(mine.items[item ^ flipped], mask);
#else
        let other = atomicLoad(&table[(item ^ flipped) * LANES + (lane ^ mask)]);
#endif
        (*keys).items[item] = select(min(mine.items[item], other), max(mine.items[item], other), (lane & distance) != 0u);
    }
}

// Every lane must call it.
fn sort_keys(keys: ptr<function, Keys>, team_bits: u32) {
    #unroll
    for (var level = 0u; level < KEY_BITS; level++) {
        order_within(keys, 1u << level, (2u << level) - 1u);
        #unroll
        for (var step = 0u; step < KEY_BITS; step++) {
            if step < level {
                let distance = max((1u << level) >> (step + 1u), 1u);
                order_within(keys, distance, distance);
            }
        }
    }
    let neighbour = 1u << team_bits;
    for (var top = neighbour; top < LANES; top *= 2u) {
        order_across(keys, top, 2u * top - neighbour, KEYS - 1u);
        for (var distance = top / 2u; distance >= neighbour; distance /= 2u) {
            order_across(keys, distance, distance, 0u);
        }
        #unroll
        for (var step = 0u; step < KEY_BITS; step++) {
            order_within(keys, PAIRS >> step, PAIRS >> step);
        }
    }
}

// What the lane's slot of this turn holds, above the slot's number. It is NONE if that is free.
fn key_in(turn: u32) -> u32 {
    let held = atomicLoad(&table[turn * LANES + lane]);
    return select((held << slot_bits()) + turn * team.width + team.member, NONE, held == NONE);
}

fn slot_in(key: u32) -> u32 {
    return team_word(key & ((1u << slot_bits()) - 1u));
}

// It overwrites the hash table. Every lane must call it, and it ends with a barrier.
fn sorted_keys(team_bits: u32) -> Keys {
    workgroupBarrier();
    var found: array<u32, LANE_SLOTS>;
    var count = 0u;
    #unroll
    for (var turn = 0u; turn < LANE_SLOTS; turn++) {
        found[turn] = key_in(turn);
        count += u32(found[turn] != NONE);
    }
    let scan = scan_team(count, team_bits);
    var place = team_word(scan.before);
    workgroupBarrier();
    #unroll
    for (var turn = 0u; turn < LANE_SLOTS; turn++) {
        if found[turn] != NONE {
            atomicStore(&table[place], found[turn]);
            place += 1u << team.bits;
        }
    }
    workgroupBarrier();
    var keys = Keys();
    #unroll
    for (var item = 0u; item < KEYS; item++) {
        let key = atomicLoad(&table[item * LANES + lane]);
        keys.items[item] = select(NONE, key, item * team.width + team.member < scan.total);
    }
    sort_keys(&keys, team_bits);
    workgroupBarrier();
    return keys;
}
