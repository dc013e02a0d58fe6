// Gives each pair an empty dot, to which the partial dots are added. A lane a pair.

fn run(workgroup: u32) {
    let pair = workgroup * LANES + lane;
    if pair < params.pair_count {
        dot_sums[pair] = empty_sum();
        dot_matches[pair] = 0u;
    }
}
