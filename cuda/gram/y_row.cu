// A row of Y, which is B here: in its buffers or, if `is_cached`, copied to workgroup memory, where
// its entries count from 0. Callers pass `is_cached` as a literal, so that it costs nothing.

DEVICE u32 Kernel::y_column_at(u32 entry, bool is_cached) {
#if CACHE
    if (is_cached) {
        return cached_columns[entry];
    }
#endif
    return b_column(entry);
}

DEVICE Value Kernel::y_value_at(u32 entry, bool is_cached) {
#if CACHE
    if (is_cached) {
        return cached_values[entry];
    }
#endif
    return b_values[entry];
}
