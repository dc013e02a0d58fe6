// Sums and maxima over a warp. Every lane of the warp must make each call.

DEVICE u32 warp_sum(u32 value) {
#if __CUDA_ARCH__ >= 800
    return __reduce_add_sync(ALL_LANES, value);
#else
    for (u32 mask = 1u; mask < WARP; mask *= 2u) {
        value += __shfl_xor_sync(ALL_LANES, value, mask);
    }
    return value;
#endif
}

DEVICE u32 warp_max(u32 value) {
#if __CUDA_ARCH__ >= 800
    return __reduce_max_sync(ALL_LANES, value);
#else
    for (u32 mask = 1u; mask < WARP; mask *= 2u) {
        value = max(value, __shfl_xor_sync(ALL_LANES, value, mask));
    }
    return value;
#endif
}

// The sum over the lanes before this one.
DEVICE u32 warp_sum_before(u32 value) {
    u32 sum = value;
#pragma unroll
    for (u32 distance = 1u; distance < WARP; distance *= 2u) {
        const u32 earlier = __shfl_up_sync(ALL_LANES, sum, distance);
        sum += threadIdx.x % WARP >= distance ? earlier : 0u;
    }
    return sum - value;
}
