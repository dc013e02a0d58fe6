// Keeps the entries of some rows of a product, given as A, that pass the rules. A lane an entry.

fn run(workgroup: u32) {
    let entry = workgroup * LANES + lane;
    var stays = entry < params.entries;
    if stays {
        stays = value_stays(a_values[entry]);
    }
    if stays {
        // Only the mask and the diagonal need the row.
        var row = 0u;
        if (params.has_mask | params.no_diagonal) != 0u {
            row = row_of(entry);
        }
        stays = entry_stays(row, entry);
    }
    keep_in_step(entry, stays);
}
