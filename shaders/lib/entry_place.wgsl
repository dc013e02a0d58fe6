// The row and the column of a value of A, in any format. Without a pattern, A has a value for every cell.

fn row_at(entry: u32) -> u32 {
    if params.has_pattern == 0u {
        return entry / params.cols;
    }
    return row_number_of(entry);
}

fn column_at(entry: u32) -> u32 {
    if params.has_pattern == 0u {
        return entry % params.cols;
    }
    return a_pattern[params.a_columns + entry];
}
