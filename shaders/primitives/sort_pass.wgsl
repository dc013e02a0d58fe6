// One digit of a stable radix sort. A workgroup takes a tile of keys and ranks them in a bitmap
// with a row for each digit and a column for each place in the tile.
//
// Without SCATTER it writes the tile's count of each digit; with it, those counts have been
// scanned, and it moves the keys and their origins. In the first pass a key's origin is its place.

const TILE = LANES * ITEMS;

fn run(workgroup: u32) {
    clear_bits(TABLE);
    var own_keys: array<u32, ITEMS>;
    var bits: array<u32, ITEMS>;
    #unroll
    for (var item = 0u; item < ITEMS; item++) {
        let place = item * LANES + lane;
        if workgroup * TILE + place < params.length {
            own_keys[item] = keys[params.first_key + workgroup * TILE + place];
            bits[item] = ((own_keys[item] >> params.shift) % DIGITS) * TILE + place;
            mark(bits[item]);
        }
    }
    let total = rank_bits(TABLE);
#if SCATTER
    #unroll
    for (var item = 0u; item < ITEMS; item++) {
        let index = workgroup * TILE + item * LANES + lane;
        if index < params.length {
            let digit = bits[item] / TILE;
            let within = rank_of(bits[item]) - rank_of(digit * TILE);
            let place = offsets[digit * params.workgroups + workgroup] + within;
            var origin = index;
            if params.shift != 0u {
                origin = origins[index];
            }
            // Only two runs of one step at once, which share their counts, can miss the list.
            if place < params.length {
                sorted_keys[place] = own_keys[item];
                sorted_origins[place] = origin;
            }
        }
    }
#else
    if lane < DIGITS {
        var end = total;
        if lane + 1u < DIGITS {
            end = rank_of((lane + 1u) * TILE);
        }
        counts[lane * params.workgroups + workgroup] = end - rank_of(lane * TILE);
    }
#endif
}
