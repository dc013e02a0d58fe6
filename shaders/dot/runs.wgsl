// Adds up the partial dots of a workgroup's lanes, in which those of one pair are a run.
//
// `dot_sums` and `dot_matches` start with the dot of each pair so far, which a run adds itself to.
// Only the first run can belong to a pair that an earlier workgroup has too, so that one becomes the
// workgroup's carry instead, for a later launch. No two workgroups write one place.

var<workgroup> run_pairs: array<u32, LANES>;
var<workgroup> run_sums: array<Value, LANES>;
var<workgroup> run_matches: array<u32, LANES>;

// Every lane must call it; one with no work gives NONE as its pair. `carry` is NONE if no launch follows.
fn add_runs(pair: u32, own_sum: Value, own_matches: u32, carry: u32) {
    run_pairs[lane] = pair;
    var sum = own_sum;
    var matches = own_matches;
    for (var distance = 1u; distance < LANES; distance *= 2u) {
        run_sums[lane] = sum;
        run_matches[lane] = matches;
        workgroupBarrier();
        let earlier = lane - min(lane, distance);
        if lane >= distance && run_pairs[earlier] == pair {
            sum = add(run_sums[earlier], sum);
            matches += run_matches[earlier];
        }
        workgroupBarrier();
    }
    let ends_run = lane == LANES - 1u || run_pairs[(lane + 1u) % LANES] != pair;
    if !ends_run || pair == NONE {
        return;
    }
    var place = pair;
    if carry != NONE && run_pairs[0] == pair {
        place = carry;
    } else {
        sum = add(sum, dot_sums[pair]);
        matches += dot_matches[pair];
    }
    dot_sums[place] = sum;
    dot_matches[place] = matches;
}
