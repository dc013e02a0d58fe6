// Computes the dots of a bucket, with a team of 2^width_bits lanes for each. A team may be one lane.

#if MERGE
// Each lane takes an equal piece of the merge path.
DEVICE Dot share_of(const Arguments& args, Range a, Range b, u32 member, u32 width) {
    const auto steps = length_of(a) + length_of(b);
    const auto piece = (steps + width - 1u) >> args.width_bits;
    return merge_dot(args, a, b, front_of(Range{min(member * piece, steps), steps}, piece));
}
#endif

#if SEARCH
// The lanes stride over the short row, and search the long one.
DEVICE Dot share_of(const Arguments& args, Range a, Range b, u32 member, u32 width) {
    return search_dot(args, a, b, length_of(a) > length_of(b), member, width);
}
#endif

#if GATHER
// The pattern of a bitmap operand is its bitmap.
DEVICE bool are_present(const Arguments& args, u32 a_entry, u32 b_entry) {
    const auto in_a = args.a_has_bitmap == 0u || has_bit(args.a_pattern[a_entry / 32u], a_entry);
    return in_a && (args.b_has_bitmap == 0u || has_bit(args.b_pattern[b_entry / 32u], b_entry));
}

// The lanes stride over the sparse row, and gather from the dense one; or over both dense rows.
DEVICE Dot share_of(const Arguments& args, Range a, Range b, u32 member, u32 width) {
    auto share = Dot{IDENTITY, 0u};
    for (u32 place = member; place < min(length_of(a), length_of(b)); place += width) {
        auto a_entry = a.start + place;
        auto b_entry = b.start + place;
        if (args.a_is_dense == 0u) {
            b_entry = b.start + a_index(args, a_entry);
        } else if (args.b_is_dense == 0u) {
            a_entry = a.start + b_index(args, b_entry);
        }
        if (are_present(args, a_entry, b_entry)) {
            share = with_match(args, share, a_entry, b_entry);
        }
    }
    return share;
}
#endif

DEVICE void run(const Arguments& args, u32 workgroup) {
    const auto width = 1u << args.width_bits;
    const auto member = lane & (width - 1u);
    const auto pair =
        load_pair(args, args.first_dot + ((workgroup * LANES + lane) >> args.width_bits));
    const auto share = share_of(args, pair.a, pair.b, member, width);
    const auto whole = team_dot(share, width);
    if (member == 0u) {
        store_dot(args, pair.entry, whole);
    }
    tally_products(args, share.matches);
}
