// Gives each value's place its own number. A lane a place.

fn run(workgroup: u32) {
    let place = workgroup * LANES + lane;
    if place < params.length {
        origins[place] = place;
    }
}
