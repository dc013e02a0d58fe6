// The 64-bit count of products, in the words PRODUCTS_LOW and PRODUCTS_HIGH of `totals`.

fn add_products(sum: Wide) {
    let before = atomicAdd(&totals[PRODUCTS_LOW], sum.low);
    let high = wide_add(sum, before).high;
    if high != 0u {
        atomicAdd(&totals[PRODUCTS_HIGH], high);
    }
}

// Returns the workgroup's own sum. Every lane must call it.
fn tally_wide_products(products: Wide) -> Wide {
    let sum = workgroup_wide_sum(products);
    if lane == 0u && (sum.low | sum.high) != 0u {
        add_products(sum);
    }
    return sum;
}

fn tally_products(products: u32) -> Wide {
    return tally_wide_products(Wide(products, 0u));
}
