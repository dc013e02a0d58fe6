// Lists the two rows of each long cell as a pair, to be spread over the device. A lane a cell.

fn run(workgroup: u32) {
    let pair = workgroup * LANES + lane;
    if pair < params.pair_count {
        let cell = long_cells[params.first_item + pair];
        list_pair(pair, x_of_cell(cell), y_of_cell(cell), cell);
    }
}
