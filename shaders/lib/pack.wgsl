// PACK neighbouring values, which are loaded and stored at once: four with PACKED, else one.

struct Pack {
    items: array<Value, PACK>,
}

#if PACKED
#if COMPLEX_VALUES
// A complex value is a vector itself, so a buffer holds four of them as an array.
fn unpack(four: array<Value, PACK>) -> Pack {
    return Pack(four);
}

fn packed(pack: Pack) -> array<Value, PACK> {
    return pack.items;
}
#else
fn unpack(four: vec4<Value>) -> Pack {
    var pack = Pack();
    pack.items[0] = four.x;
    pack.items[1] = four.y;
    pack.items[2] = four.z;
    pack.items[3] = four.w;
    return pack;
}

fn packed(pack: Pack) -> vec4<Value> {
    return vec4<Value>(pack.items[0], pack.items[1], pack.items[2], pack.items[3]);
}
#endif
#else
fn unpack(one: Value) -> Pack {
    var pack = Pack();
    pack.items[0] = one;
    return pack;
}

fn packed(pack: Pack) -> Value {
    return pack.items[0];
}
#endif
