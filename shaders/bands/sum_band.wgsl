// Adds the products of a row of A with one band of B to the sums.

// Returns whether there were any. Every lane must call it.
fn sum_band(entries: Range, band: u32) -> bool {
    var has_products = false;
    for (var start = entries.start; start < entries.end; start += LANES) {
        var used = Range(0u, 0u);
        var scale = empty_sum();
        if start + lane < entries.end {
            scale = a_values[start + lane];
            used = b_row(band * params.inner + a_pattern[params.a_columns + start + lane]);
        }
        var chunk = open_entries(used);
        if chunk.head != NONE {
            entry_scales[chunk.place] = scale;
        }
        let products = as_uniform(chunk.products);
        for (var first = 0u; first < products; first += BATCH) {
            let batch = load_batch(&chunk, first);
            add_batch(batch, batch.columns, first, products);
            has_products = true;
        }
    }
    return has_products;
}
