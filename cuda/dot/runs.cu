// Adds up the partial dots of a workgroup's lanes, in which those of one pair are a run.
// shaders/dot/runs.wgsl explains the method.

// Every lane must call it; one with no work gives NONE as its pair. `carry` is NONE if no launch follows.
DEVICE void Kernel::add_runs(u32 pair, Value own_sum, u32 own_matches, u32 carry) {
    run_pairs[lane] = pair;
    auto sum = own_sum;
    auto matches = own_matches;
    for (u32 distance = 1u; distance < LANES; distance *= 2u) {
        run_sums[lane] = sum;
        run_matches[lane] = matches;
        workgroupBarrier();
        const auto earlier = lane - min(lane, distance);
        if (lane >= distance && run_pairs[earlier] == pair) {
            sum = add(run_sums[earlier], sum);
            matches += run_matches[earlier];
        }
        workgroupBarrier();
    }
    const auto ends_run = lane == LANES - 1u || run_pairs[(lane + 1u) % LANES] != pair;
    if (!ends_run || pair == NONE) {
        return;
    }
    auto place = pair;
    if (carry != NONE && run_pairs[0] == pair) {
        place = carry;
    } else {
        sum = add(sum, dot_sums[pair]);
        matches += dot_matches[pair];
    }
    dot_sums[place] = sum;
    dot_matches[place] = matches;
}
