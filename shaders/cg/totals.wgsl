// Finishes a dot that the launch before left as partial sums. Every workgroup does so for itself, by the
// same tree, which saves a launch. Every lane must call it.

fn total_of(plane: u32, station: Station) -> Value {
    var sum = Value(0);
    if station.column < params.cols {
        for (var group = station.rank; group < params.groups; group += station.depth) {
            sum += partials[partial_place(plane, group, station.column)];
        }
    }
    return column_total(sum);
}
