// Makes an entry of C of each sorted triplet, and keeps the first in each cell. A lane a triplet.
//
// The triplets were sorted by column, and that order by row. An entry's value is its own place, so
// that once the repeats are dropped it says where its run of triplets starts.

fn run(workgroup: u32) {
    let index = workgroup * LANES + lane;
    var is_head = false;
    if index < params.entries {
        let before = max(index, 1u) - 1u;
        let column = column_keys[row_origins[index]];
        is_head = index == 0u || keys[before] != keys[index] || column_keys[row_origins[before]] != column;
        c_pattern[params.c_columns + index] = column;
        starts[index] = index;
        origins[index] = column_origins[row_origins[index]];
    }
    keep_in_step(index, is_head);
}
