// Keeps the `top_k` best entries of each row of A. A workgroup a row. Rows of more than `max_length`
// entries are left to `sieve/tiles`.

fn run(workgroup: u32) {
    let entries = Range(a_pattern[workgroup], a_pattern[workgroup + 1u]);
    if length_of(entries) > params.max_length {
        return;
    }
    var cut = Candidate(Value(0), NONE);
    if length_of(entries) > params.top_k {
        cut = find_cut(entries);
    }
    for (var entry = entries.start + lane; entry < entries.end; entry += LANES) {
        if entry == cut.index || is_better(candidate(entry), cut) {
            keep(entry);
        }
    }
}
