// Puts the spread dots in their entries of C. A lane a dot. One with no match stays a zombie.

fn run(workgroup: u32) {
    let pair = workgroup * LANES + lane;
    var matches = 0u;
    if pair < params.pair_count && dot_pairs[target_word(pair)] != NONE {
        let entry = dot_pairs[target_word(pair)];
        c_values[entry] = dot_sums[pair];
        matches = dot_matches[pair];
        if matches != 0u {
            keep(entry);
        }
    }
    tally_products(matches);
}
