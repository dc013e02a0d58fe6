// Sums each `share` of A's values in the monoid, always by the same tree. A workgroup a share.

fn run(workgroup: u32) {
    let mine = front_of(Range(workgroup * params.share, params.entries), params.share);
    var sum = empty_sum();
    for (var entry = mine.start + lane; entry < mine.end; entry += LANES) {
        sum = add(sum, multiply(a_values[entry], a_values[entry]));
    }
    sum = workgroup_add(sum);
    if lane == 0u {
        c_values[workgroup] = sum;
    }
}
