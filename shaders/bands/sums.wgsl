// A running sum on chip for each of a band's BAND columns.

var<workgroup> sums: array<Value, BAND>;
#if PRESENCE
// A sum that differs from the empty one has had a product. These bits mark the others that have.
var<workgroup> cancelled: array<atomic<u32>, BAND / 32u>;
#endif

fn load_sum(slot: u32) -> Value {
    return sums[slot];
}

fn store_sum(slot: u32, sum: Value) {
    sums[slot] = sum;
#if PRESENCE
    if is_empty_sum(sum) {
        atomicOr(&cancelled[slot / 32u], 1u << (slot % 32u));
    }
#endif
}

fn clear_sums() {
    for (var slot = lane; slot < BAND; slot += LANES) {
        sums[slot] = empty_sum();
    }
}
