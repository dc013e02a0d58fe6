// One lane's share of the dot product of two rows, of which one at least is dense.

// The pattern of a bitmap operand is its bitmap.
DEVICE bool Kernel::are_present(u32 a_entry, u32 b_entry) {
    const auto in_a = params.a_has_bitmap == 0u || has_bit(a_pattern[a_entry / 32u], a_entry);
    return in_a && (params.b_has_bitmap == 0u || has_bit(b_pattern[b_entry / 32u], b_entry));
}

// Takes every `stride`th of these places of the sparse row, or of both dense rows.
DEVICE Dot Kernel::gather_dot(Range a, Range b, Range places, u32 stride) {
    auto share = Dot{empty_sum(), 0u};
    for (u32 place = places.start; place < places.end; place += stride) {
        auto a_entry = a.start + place;
        auto b_entry = b.start + place;
        if (params.a_is_dense == 0u) {
            b_entry = b.start + a_index(a_entry);
        } else if (params.b_is_dense == 0u) {
            a_entry = a.start + b_index(b_entry);
        }
        if (are_present(a_entry, b_entry)) {
            share = with_match(share, a_entry, b_entry);
        }
    }
    return share;
}
