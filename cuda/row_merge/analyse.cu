// Plans a block of `block_rows` rows of A for the row merge. A workgroup a block, a lane a row.
// shaders/row_merge/analyse.wgsl explains the method.

// A lane for each entry or, beyond a team, one more than the square root of their number.
DEVICE u32 Kernel::lanes_needed(u32 length) {
    if (length <= TEAM) {
        return length;
    }
    u32 lanes = 1u;
    while (lanes < TEAM && lanes * lanes <= length) {
        lanes++;
    }
    return lanes;
}

DEVICE void Kernel::run(u32 block) {
    const auto row = block * params.block_rows + lane;
    auto entries = Range{0u, 0u};
    if (lane < params.block_rows && row < params.rows) {
        entries = a_row_unless_long(row);
    }
    u32 products = 0u;
    u32 longest_b = 0u;
    for (u32 entry = entries.start; entry < entries.end; entry++) {
        const auto length = length_of(b_row(a_column(entry)));
        products += length;
        longest_b = max(longest_b, length);
    }
    const auto total = tally_products(products);
    const auto width = 1u << log2_up(workgroup_max(lanes_needed(length_of(entries))));
    const auto has_products = workgroup_max(longest_b) != 0u;
    const auto scratch = workgroup_wide_sum(Wide{length_of(entries) > TEAM ? products : 0u, 0u});
    if (lane == 0u) {
        const auto products = total.high != 0u ? NONE : total.low;
        blocks[block] = vec4<u32>{scratch.low, scratch.high, has_products ? width : 0u, products};
    }
}
