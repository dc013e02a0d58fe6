// One lane's share of the dot product of a run of A's entries with a run of B's.

fn a_index(entry: u32) -> u32 {
    return a_pattern[params.a_columns + entry];
}

fn b_index(entry: u32) -> u32 {
    return b_pattern[params.b_columns + entry];
}

// The least and the most of the first `steps` of the merge that can take from A.
fn split_bounds(a: Range, b: Range, steps: u32) -> Range {
    return Range(steps - min(steps, length_of(b)), min(steps, length_of(a)));
}

// The bounds on how many of them do, after one look at whether it is more than `count`. On a tie A
// goes first.
fn narrowed_split(a: Range, b: Range, steps: u32, gap: Range, count: u32) -> Range {
    let is_more = a_index(a.start + count) <= b_index(b.start + steps - 1u - count);
    return Range(select(gap.start, count + 1u, is_more), select(count, gap.end, is_more));
}

// How many of them do, which is within these bounds.
fn merge_split(a: Range, b: Range, steps: u32, bounds: Range) -> u32 {
    var gap = bounds;
    while gap.start < gap.end {
        gap = narrowed_split(a, b, steps, gap, gap.start + length_of(gap) / 2u);
    }
    return gap.start;
}

#if SEMIRING
struct Dot {
    sum: Value,
    matches: u32,
}

fn with_match(dot: Dot, a_entry: u32, b_entry: u32) -> Dot {
    return Dot(add(dot.sum, multiply(a_values[a_entry], b_values[b_entry])), dot.matches + 1u);
}

// Takes these steps of the merge, which has one for each entry of either run. The step that takes
// A's entry counts a match, so it may look at an entry of B that a later step takes.
fn merge_dot(a: Range, b: Range, steps: Range) -> Dot {
    var dot = Dot(empty_sum(), 0u);
    let from_a = merge_split(a, b, steps.start, split_bounds(a, b, steps.start));
    var a_entry = a.start + from_a;
    var b_entry = b.start + steps.start - from_a;
    for (var step = steps.start; step < steps.end && a_entry < a.end && b_entry < b.end; step++) {
        let a_next = a_index(a_entry);
        let b_next = b_index(b_entry);
        if a_next == b_next {
            dot = with_match(dot, a_entry, b_entry);
        }
        a_entry += u32(a_next <= b_next);
        b_entry += u32(a_next > b_next);
    }
    return dot;
}

// Looks up every `stride`th entry of one run, from `first` on, in the other, which is not empty.
fn search_dot(a: Range, b: Range, searches_a: bool, first: u32, stride: u32) -> Dot {
    var dot = Dot(empty_sum(), 0u);
    let keys = select(length_of(a), length_of(b), searches_a);
    for (var place = first; place < keys; place += stride) {
        var a_entry = a.start;
        var b_entry = b.start;
        if searches_a {
            b_entry += place;
            let key = b_index(b_entry);
            for (var left = length_of(a); left > 1u; left -= left / 2u) {
                a_entry += select(0u, left / 2u, a_index(a_entry + left / 2u) <= key);
            }
        } else {
            a_entry += place;
            let key = a_index(a_entry);
            for (var left = length_of(b); left > 1u; left -= left / 2u) {
                b_entry += select(0u, left / 2u, b_index(b_entry + left / 2u) <= key);
            }
        }
        if a_index(a_entry) == b_index(b_entry) {
            dot = with_match(dot, a_entry, b_entry);
        }
    }
    return dot;
}

// The whole dot, from the shares of a team of `width`. Every lane must call it.
fn team_dot(share: Dot, width: u32) -> Dot {
    return Dot(team_add(share.sum, width), team_sum(share.matches, width));
}
#endif
