// Sums rows of the dense X that entries of A select, a pack of PACK neighbouring columns at a time.

#if CARRY
// Each "entry" is a row of partial sums.
fn x_row_of(entry: u32) -> u32 {
    return entry;
}

fn scale_of(entry: u32) -> Value {
    return empty_sum();
}

fn term(scale: Value, x: Value) -> Value {
    return x;
}
#else
fn x_row_of(entry: u32) -> u32 {
    return a_pattern[params.a_columns + entry];
}

fn scale_of(entry: u32) -> Value {
    return a_values[entry];
}

fn term(scale: Value, x: Value) -> Value {
    return multiply(scale, x);
}
#endif

// The sum over every `depth`th of these entries, ITEMS of them in flight at once.
fn gather(entries: Range, depth: u32, pack: u32) -> Pack {
    var sums = Pack();
    #unroll
    for (var part = 0u; part < PACK; part++) {
        sums.items[part] = empty_sum();
    }
    let first_pack = params.x_first / PACK + pack;
    for (var first = entries.start; first < entries.end; first += ITEMS * depth) {
        // The last item is unused. Without it, where Value is u32, naga's HLSL defines the function
        // that clears this array and `scales` twice.
        var x_rows: array<u32, ITEMS + 1u>;
        var scales: array<Value, ITEMS>;
        var loaded: array<Pack, ITEMS>;
        #unroll
        for (var item = 0u; item < ITEMS; item++) {
            if first + item * depth < entries.end {
                x_rows[item] = x_row_of(first + item * depth);
                scales[item] = scale_of(first + item * depth);
            }
        }
        #unroll
        for (var item = 0u; item < ITEMS; item++) {
            if first + item * depth < entries.end {
                loaded[item] = unpack(x_values[first_pack + x_rows[item] * (params.x_stride / PACK)]);
            }
        }
        #unroll
        for (var item = 0u; item < ITEMS; item++) {
            if first + item * depth < entries.end {
                #unroll
                for (var part = 0u; part < PACK; part++) {
                    sums.items[part] = add(sums.items[part], term(scales[item], loaded[item].items[part]));
                }
            }
        }
    }
    return sums;
}
