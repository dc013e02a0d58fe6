// SUMS running sums on chip. With SUMS_IN_TABLE they take over the start of `table`.

#if SUMS_IN_TABLE
fn load_sum(slot: u32) -> Value {
    return bitcast<Value>(atomicLoad(&table[slot]));
}

fn store_sum(slot: u32, sum: Value) {
    atomicStore(&table[slot], bitcast<u32>(sum));
}
#else
var<workgroup> sums: array<Value, SUMS>;

fn load_sum(slot: u32) -> Value {
    return sums[slot];
}

fn store_sum(slot: u32, sum: Value) {
    sums[slot] = sum;
}
#endif

fn clear_sums(count: u32) {
    for (var slot = lane; slot < count; slot += LANES) {
        store_sum(slot, empty_sum());
    }
}
