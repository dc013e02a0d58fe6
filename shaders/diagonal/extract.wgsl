// Writes the first `rows` values of A's diagonal to the vector Y, with 0 for an absent one. A lane a row.

fn run(workgroup: u32) {
    let row = workgroup * LANES + lane;
    if row >= params.rows {
        return;
    }
    var gap = Range(a_pattern[row], a_pattern[row + 1u]);
    var value = Value(0);
    while gap.start < gap.end {
        let middle = gap.start + length_of(gap) / 2u;
        let column = a_pattern[params.a_columns + middle];
        if column == row {
            value = a_values[middle];
        }
        if column < row {
            gap.start = middle + 1u;
        } else {
            gap.end = middle;
        }
    }
    y_values[params.y_first + row * params.y_stride] = value;
}
