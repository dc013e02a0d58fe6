// Finds each row's products and the range of their columns, and counts the tasks of each bin.
//
// A workgroup takes `block_rows` rows and spreads their entries evenly over its lanes, ITEMS
// neighbours to a lane, so a few long rows do not hold it up.

// Where each row starts among the block's entries, and how far from there it lies in A.
var<workgroup> row_starts: array<u32, LANES + 1u>;
var<workgroup> row_shifts: array<u32, LANES>;
var<workgroup> row_products: array<atomic<u32>, LANES>;
var<workgroup> row_first_columns: array<atomic<u32>, LANES>;
var<workgroup> row_end_columns: array<atomic<u32>, LANES>;

fn row_holding(index: u32) -> u32 {
    var row = 0u;
    for (var step = params.block_rows / 2u; step != 0u; step /= 2u) {
        row += select(0u, step, row_starts[row + step] <= index);
    }
    return row;
}

fn analyse_entries(first: u32, total: u32) {
    var rows: array<u32, ITEMS>;
    var used: array<Range, ITEMS>;
    var spans: array<Range, ITEMS>;
    var row = row_holding(first);
    #unroll
    for (var item = 0u; item < ITEMS; item++) {
        // Items past the end repeat the last entry, so that no load waits behind a branch.
        let index = min(first + item, total - 1u);
        if index >= row_starts[row + 1u] {
            row = row_holding(index);
        }
        rows[item] = select(NONE, row, first + item < total);
        used[item].start = a_column(row_shifts[row] + index);
    }
    #unroll
    for (var item = 0u; item < ITEMS; item++) {
        used[item] = b_row(used[item].start);
    }
    #unroll
    for (var item = 0u; item < ITEMS; item++) {
        spans[item] = Range(NONE, 0u);
        if params.find_spans != 0u && used[item].start < used[item].end {
            spans[item] = Range(b_column(used[item].start), b_column(used[item].end - 1u) + 1u);
        }
    }
    var products = 0u;
    var span = Range(NONE, 0u);
    #unroll
    for (var item = 0u; item < ITEMS; item++) {
        products += length_of(used[item]);
        span = Range(min(span.start, spans[item].start), max(span.end, spans[item].end));
        if rows[item] != NONE && (item + 1u == ITEMS || rows[(item + 1u) % ITEMS] != rows[item]) {
            atomicAdd(&row_products[rows[item]], products);
            atomicMin(&row_first_columns[rows[item]], span.start);
            atomicMax(&row_end_columns[rows[item]], span.end);
            products = 0u;
            span = Range(NONE, 0u);
        }
    }
}

fn run(workgroup: u32) {
    let row = workgroup * params.block_rows + lane;
    let has_row = lane < params.block_rows && row < params.rows;
    var entries = Range(0u, 0u);
    // The first row of a run stands for them all.
    var rows = u32(has_row);
    if has_row && params.has_runs != 0u {
        rows = select(0u, rows_alike(a_runs[row]), starts_run(a_runs[row]));
    }
    if rows != 0u {
        entries = a_row_unless_long(row);
    }
    let scan = workgroup_scan(length_of(entries));
    row_starts[lane] = scan.before;
    row_shifts[lane] = entries.start - scan.before;
    if lane == 0u {
        row_starts[LANES] = scan.total;
    }
    atomicStore(&row_products[lane], 0u);
    atomicStore(&row_first_columns[lane], select(0u, NONE, params.find_spans != 0u));
    atomicStore(&row_end_columns[lane], select(params.cols, 0u, params.find_spans != 0u));
    workgroupBarrier();
    for (var first = lane * ITEMS; first < scan.total; first += LANES * ITEMS) {
        analyse_entries(first, scan.total);
    }
    workgroupBarrier();
    let products = atomicLoad(&row_products[lane]);
    var cut = Cut();
    if has_row {
        let span = Range(atomicLoad(&row_first_columns[lane]), atomicLoad(&row_end_columns[lane]));
        let summary = vec4(products, span.start, span.end, rows);
        summaries[row] = summary;
        cut = cut_row(task_of_row(row, summary));
    }
    count_in_bin(cut.bin, cut.pieces);
    var all_products = Wide();
    for (var repeat = 0u; repeat < rows; repeat++) {
        all_products = wide_add(all_products, products);
    }
    tally_wide_products(all_products);
}
