// Scans and reductions over all the lanes of a workgroup, on the hardware's warp reductions.
//
// Every lane must make each call, and each call but `reconverge` is also a barrier.

DEVICE void Kernel::reconverge() {
    __syncwarp();
}

#if ONE_SUBGROUP
DEVICE Scan Kernel::workgroup_scan(u32 value) {
    workgroupBarrier();
    return Scan{warp_sum_before(value), warp_sum(value)};
}

DEVICE u32 Kernel::workgroup_max(u32 value) {
    workgroupBarrier();
    return warp_max(value);
}

DEVICE u32 Kernel::workgroup_sum(u32 value) {
    workgroupBarrier();
    return warp_sum(value);
}
#else
// Gives lane n of every warp the result of warp n, and 0 past the last warp.
DEVICE u32 exchange_results(u32 result) {
    const u32 member = threadIdx.x % WARP;
    workgroupBarrier();
    if (member == 0u) {
        subgroup_results[threadIdx.x / WARP] = result;
    }
    workgroupBarrier();
    return member < LANES / WARP ? subgroup_results[member] : 0u;
}

DEVICE Scan Kernel::workgroup_scan(u32 value) {
    const u32 sum = exchange_results(warp_sum(value));
    const u32 before = warp_sum(lane % WARP < lane / WARP ? sum : 0u);
    return Scan{before + warp_sum_before(value), warp_sum(sum)};
}

DEVICE u32 Kernel::workgroup_max(u32 value) {
    return warp_max(exchange_results(warp_max(value)));
}

DEVICE u32 Kernel::workgroup_sum(u32 value) {
    return warp_sum(exchange_results(warp_sum(value)));
}
#endif
