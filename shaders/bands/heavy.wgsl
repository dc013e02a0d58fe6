// Finds the shortest row of A with more than `most_products` products, and leaves the complement of its
// length in `found`. The right operand's rows have these `lengths` or, with `are_offsets`, these offsets.

fn run(workgroup: u32) {
    let row = workgroup * LANES + lane;
    if row >= params.rows {
        return;
    }
    let entries = a_row_unless_long(row);
    var room = params.most_products;
    for (var entry = entries.start; entry < entries.end; entry++) {
        let column = a_column(entry);
        let length = lengths[column + params.are_offsets] - lengths[column] * params.are_offsets;
        if length > room {
            atomicMax(&found[0], ~length_of(entries));
            return;
        }
        room -= length;
    }
}
