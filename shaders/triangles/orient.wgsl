// Keeps each edge of a symmetric A in the row of its end with fewer edges, or of the lower end in a
// tie. That also drops the loops. A lane an entry.

fn degree_of(vertex: u32) -> u32 {
    return a_pattern[vertex + 1u] - a_pattern[vertex];
}

fn run(workgroup: u32) {
    let entry = workgroup * LANES + lane;
    var is_upward = false;
    if entry < params.entries {
        let row = row_of(entry);
        let column = a_pattern[params.a_columns + entry];
        let own = degree_of(row);
        let other = degree_of(column);
        is_upward = own < other || (own == other && row < column);
    }
    keep_in_step(entry, is_upward);
}
