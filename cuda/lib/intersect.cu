// One lane's share of the dot product of a run of A's entries with a run of B's.

DEVICE u32 Kernel::a_index(u32 entry) {
    return a_pattern[params.a_columns + entry];
}

DEVICE u32 Kernel::b_index(u32 entry) {
    return b_pattern[params.b_columns + entry];
}

// The least and the most of the first `steps` of the merge that can take from A.
DEVICE Range Kernel::split_bounds(Range a, Range b, u32 steps) {
    return Range{steps - min(steps, length_of(b)), min(steps, length_of(a))};
}

// The bounds on how many of them do, after one look at whether it is more than `count`. On a tie A
// goes first.
DEVICE Range Kernel::narrowed_split(Range a, Range b, u32 steps, Range gap, u32 count) {
    const auto is_more = a_index(a.start + count) <= b_index(b.start + steps - 1u - count);
    return Range{is_more ? count + 1u : gap.start, is_more ? gap.end : count};
}

// How many of them do, which is within these bounds.
DEVICE u32 Kernel::merge_split(Range a, Range b, u32 steps, Range bounds) {
    auto gap = bounds;
    while (gap.start < gap.end) {
        gap = narrowed_split(a, b, steps, gap, gap.start + length_of(gap) / 2u);
    }
    return gap.start;
}

#if SEMIRING
DEVICE Dot Kernel::with_match(Dot dot, u32 a_entry, u32 b_entry) {
    return Dot{add(dot.sum, multiply(a_values[a_entry], b_values[b_entry])), dot.matches + 1u};
}

// Takes these steps of the merge, which has one for each entry of either run. The step that takes
// A's entry counts a match, so it may look at an entry of B that a later step takes.
DEVICE Dot Kernel::merge_dot(Range a, Range b, Range steps) {
    auto dot = Dot{empty_sum(), 0u};
    const auto from_a = merge_split(a, b, steps.start, split_bounds(a, b, steps.start));
    auto a_entry = a.start + from_a;
    auto b_entry = b.start + steps.start - from_a;
    for (u32 step = steps.start; step < steps.end && a_entry < a.end && b_entry < b.end; step++) {
        const auto a_next = a_index(a_entry);
        const auto b_next = b_index(b_entry);
        if (a_next == b_next) {
            dot = with_match(dot, a_entry, b_entry);
        }
        a_entry += u32(a_next <= b_next);
        b_entry += u32(a_next > b_next);
    }
    return dot;
}

// Looks up every `stride`th entry of one run, from `first` on, in the other, which is not empty.
DEVICE Dot Kernel::search_dot(Range a, Range b, bool searches_a, u32 first, u32 stride) {
    auto dot = Dot{empty_sum(), 0u};
    const auto keys = searches_a ? length_of(b) : length_of(a);
    for (u32 place = first; place < keys; place += stride) {
        auto a_entry = a.start;
        auto b_entry = b.start;
        if (searches_a) {
            b_entry += place;
            const auto key = b_index(b_entry);
            for (u32 left = length_of(a); left > 1u; left -= left / 2u) {
                a_entry += a_index(a_entry + left / 2u) <= key ? left / 2u : 0u;
            }
        } else {
            a_entry += place;
            const auto key = a_index(a_entry);
            for (u32 left = length_of(b); left > 1u; left -= left / 2u) {
                b_entry += b_index(b_entry + left / 2u) <= key ? left / 2u : 0u;
            }
        }
        if (a_index(a_entry) == b_index(b_entry)) {
            dot = with_match(dot, a_entry, b_entry);
        }
    }
    return dot;
}

// The whole dot, from the shares of a team of `width`. Every lane must call it.
DEVICE Dot Kernel::team_dot(Dot share, u32 width) {
    return Dot{team_add(share.sum, width), team_sum(share.matches, width)};
}
#endif
