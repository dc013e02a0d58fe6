// Sorts A's rows from `first_row` to `end_row` into classes by length, so that neighbouring tasks take
// as long. A lane a row.
//
// A row longer than `piece_length` becomes pieces in class 0, and a carry task after the last class
// that names them. Without LIST it only counts each class.

fn class_of(length: u32) -> u32 {
    if length > params.piece_length {
        return 0u;
    }
    return CLASSES - 1u - min(log2_up(divide_up(length, params.shortest_class)), CLASSES - 2u);
}

fn run(workgroup: u32) {
    let row = params.first_row + workgroup * LANES + lane;
    var entries = Range(0u, 0u);
    var pieces = 0u;
    if row < params.end_row {
        entries = Range(a_pattern[row], a_pattern[row + 1u]);
        pieces = max(divide_up(length_of(entries), params.piece_length), 1u);
    }
    let bin = class_of(length_of(entries));
#if LIST
    let first = place_in_bin(bin, pieces);
    workgroupBarrier();
    let carry = place_in_bin(CLASSES, u32(pieces > 1u));
    for (var piece = 0u; piece < pieces; piece++) {
        let part = front_of(Range(entries.start + piece * params.piece_length, entries.end), params.piece_length);
        tasks[first + piece] = vec4(part.start, part.end, select(row, NONE, pieces > 1u), 0u);
    }
    if pieces > 1u {
        tasks[carry] = vec4(first, first + pieces, row, 0u);
    }
#else
    count_in_bin(bin, pieces);
    workgroupBarrier();
    count_in_bin(CLASSES, u32(pieces > 1u));
#endif
}
