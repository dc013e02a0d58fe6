// `pair-merge` and `team-search`: a lane or a team for each cell of K, row after row.

DEVICE void Kernel::run(u32 workgroup) {
    const auto cell = workgroup * (LANES / cell_lanes()) + lane / cell_lanes();
    const auto row = cell / params.cols;
    const auto column = cell % params.cols;
    store_cell(share_of_cell(x_entries_of(row), b_row(column), false), row, column);
}
