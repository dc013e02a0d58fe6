// A run is up to RUN neighbouring rows with the same columns. A word for each row of a matrix says how
// many rows, from that one on, are alike, and whether a run starts there.

fn run_word(alike: u32, is_first: bool) -> u32 {
    return 2u * alike + u32(is_first);
}

// From 1 to RUN.
fn rows_alike(word: u32) -> u32 {
    return word / 2u;
}

fn starts_run(word: u32) -> bool {
    return word % 2u != 0u;
}
