// A list of pairs that another operation makes ends with two words of its own for each pair.

// Where the pair's dot goes in the result, or NONE if the pair is left to another walk.
fn target_word(pair: u32) -> u32 {
    return 5u * params.pair_count + 1u + pair;
}

// Whatever else the operation's kernels need to know of the pair.
fn note_word(pair: u32) -> u32 {
    return 6u * params.pair_count + 1u + pair;
}
