// Writes C's row offsets from where each of `rows` runs starts among the `entries`, and finds the longest.
// A lane an offset.

fn start_of(row: u32) -> u32 {
    if row < params.rows {
        return starts[row];
    }
    return params.entries;
}

fn run(workgroup: u32) {
    let row = workgroup * LANES + lane;
    if row <= params.rows {
        c_pattern[row] = start_of(row);
    }
    let greatest = workgroup_max(start_of(row + 1u) - start_of(row));
    if lane == 0u {
        atomicMax(&longest[0], greatest);
    }
}
