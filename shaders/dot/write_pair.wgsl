// Makes the list that `dot/pairs` describes, but for the first shares, which a scan of `counts` gives.

// A share is STEPS steps of a pair, or what is left of them.
fn write_pair(pair: u32, a: Range, b: Range, steps: u32) {
    counts[pair] = divide_up(steps, STEPS);
    let place = params.pair_count + 1u + 4u * pair;
    dot_pairs[place] = a.start;
    dot_pairs[place + 1u] = a.end;
    dot_pairs[place + 2u] = b.start;
    dot_pairs[place + 3u] = b.end;
}

// A pair with an empty row has no match, and so needs no steps.
fn merge_steps(a: Range, b: Range) -> u32 {
    return select(length_of(a) + length_of(b), 0u, min(length_of(a), length_of(b)) == 0u);
}
