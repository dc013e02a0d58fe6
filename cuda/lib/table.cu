// CUDA's exchange never fails without a reason. WGSL's loop that retries it would keep the compiler
// from unrolling the probes, which makes counting a third slower.
DEVICE u32 Kernel::claim(u32 slot, u32 key) {
    return atomicCAS(&table[slot], NONE, key);
}
