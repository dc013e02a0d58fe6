// Rows with at most WAYS entries in A and few products: counts them or, with VALUES, fills them.
//
// A lane a row. It keeps a cursor into each row of B in registers and takes the least column
// again and again. Results wait on chip, STAGE to a row, so that they leave in coalesced writes.
// With LISTED the rows come from `tasks`; without, it takes every row of A. With SKIPS_ROWS, a lane
// looks through LANE_ROWS of them, and takes those that are not empty.

struct Cursors {
    entries: array<Range, WAYS>,
    columns: array<u32, WAYS>,
#if VALUES
    scales: array<Value, WAYS>,
    values: array<Value, WAYS>,
#endif
}

fn read_head(cursors: ptr<function, Cursors>, way: u32) {
    let entries = (*cursors).entries[way];
    (*cursors).columns[way] = NONE;
    if entries.start < entries.end {
        (*cursors).columns[way] = b_column(entries.start);
#if VALUES
        (*cursors).values[way] = b_values[entries.start];
#endif
    }
}

fn open_cursors(entries: Range) -> Cursors {
    var cursors = Cursors();
    #unroll
    for (var way = 0u; way < WAYS; way++) {
        if way < length_of(entries) {
            cursors.columns[way] = a_column(entries.start + way);
#if VALUES
            cursors.scales[way] = a_values[entries.start + way];
#endif
        }
    }
    #unroll
    for (var way = 0u; way < WAYS; way++) {
        if way < length_of(entries) {
            cursors.entries[way] = b_row(cursors.columns[way]);
        }
    }
    return cursors;
}

fn read_heads(cursors: ptr<function, Cursors>) {
    #unroll
    for (var way = 0u; way < WAYS; way++) {
        read_head(cursors, way);
    }
}

fn least_column(cursors: ptr<function, Cursors>) -> u32 {
    var least = NONE;
    #unroll
    for (var way = 0u; way < WAYS; way++) {
        least = min(least, (*cursors).columns[way]);
    }
    return least;
}

fn step_past(cursors: ptr<function, Cursors>, column: u32) {
    #unroll
    for (var way = 0u; way < WAYS; way++) {
        if (*cursors).columns[way] == column {
            (*cursors).entries[way].start++;
            read_head(cursors, way);
        }
    }
}

fn find_task(index: u32) -> Task {
    var task = Task();
    if index < params.task_count {
#if LISTED
        task = load_task(params.first_task + index);
#else
        task.entries = a_row(index);
        task.output = params.c_first_row + index;
#if VALUES
        let output = Range(c_pattern[task.output], c_pattern[task.output + 1u]);
        task.output = output.start;
        // A row that is empty here may be another part's to fill.
        task.size = select(length_of(output), 0u, length_of(task.entries) == 0u);
#endif
#endif
    }
    return task;
}

#if VALUES
// The spare slot in each row keeps lanes in different memory banks.
var<workgroup> staged_columns: array<u32, LANES * (STAGE + 1u)>;
var<workgroup> staged_values: array<Value, LANES * (STAGE + 1u)>;
var<workgroup> row_outputs: array<Range, LANES>;

// Every lane must call it.
fn merge_row(row: u32) {
    let task = find_task(row);
    var cursors = open_cursors(task.entries);
    read_heads(&cursors);
    row_outputs[lane] = Range(task.output, task.output + task.size);
    let longest = as_uniform(workgroup_max(task.size));
    for (var done = 0u; done < longest; done += STAGE) {
#if FXC
        // With the other form FXC believes that lanes leave the outer loop apart, and refuses its barriers.
        for (var turn = 0u; turn < min(task.size - min(task.size, done), STAGE); turn++) {
            let index = done + turn;
#else
        for (var index = done; index < min(task.size, done + STAGE); index++) {
#endif
            let column = least_column(&cursors);
            var sum = empty_sum();
            #unroll
            for (var way = 0u; way < WAYS; way++) {
                if cursors.columns[way] == column {
                    sum = add(sum, multiply(cursors.scales[way], cursors.values[way]));
                }
            }
            step_past(&cursors, column);
            staged_columns[lane * (STAGE + 1u) + index - done] = column;
            staged_values[lane * (STAGE + 1u) + index - done] = sum;
        }
        workgroupBarrier();
        let row_bits = log2_up(min(longest - done, STAGE));
        let slot = lane & ((1u << row_bits) - 1u);
        for (var row = lane >> row_bits; row < LANES; row += LANES >> row_bits) {
            let output = row_outputs[row];
            let entry = output.start + done + slot;
            if entry < output.end {
                c_pattern[params.c_columns + entry] = staged_columns[row * (STAGE + 1u) + slot];
                c_values[entry] = staged_values[row * (STAGE + 1u) + slot];
            }
        }
        workgroupBarrier();
    }
}
#else
// Of this lane's rows.
var<private> products: u32;

fn count_by_merging(cursors: ptr<function, Cursors>) -> u32 {
    read_heads(cursors);
    var count = 0u;
    for (var column = least_column(cursors); column != NONE; column = least_column(cursors)) {
        step_past(cursors, column);
        count++;
    }
    return count;
}

#if !LISTED
// The column so many entries into these of B, or NONE.
fn column_at(entries: Range, skipped: u32) -> u32 {
    if skipped < length_of(entries) {
        return b_column(entries.start + skipped);
    }
    return NONE;
}

fn unless_among(column: u32, others: vec4<u32>) -> u32 {
    return select(column, NONE, any(vec4(column) == others));
}

// For rows of B with four entries at most. A merge would come back to each row's line of memory, which
// the other lanes have pushed out by then if the rows lie far apart.
fn count_by_comparing(cursors: ptr<function, Cursors>) -> u32 {
    var rows: array<vec4<u32>, WAYS>;
    #unroll
    for (var way = 0u; way < WAYS; way++) {
        let used = (*cursors).entries[way];
        rows[way] = vec4(column_at(used, 0u), column_at(used, 1u), column_at(used, 2u), column_at(used, 3u));
    }
    var count = 0u;
    #unroll
    for (var way = 0u; way < WAYS; way++) {
        var left = rows[way];
        #unroll
        for (var earlier = 0u; earlier < WAYS; earlier++) {
            if earlier < way {
                let others = rows[earlier];
                left = vec4(unless_among(left.x, others), unless_among(left.y, others), unless_among(left.z, others), unless_among(left.w, others));
            }
        }
        count += u32(left.x != NONE) + u32(left.y != NONE) + u32(left.z != NONE) + u32(left.w != NONE);
    }
    return count;
}
#endif

fn merge_row(row: u32) {
    let task = find_task(row);
    var cursors = open_cursors(task.entries);
#if !LISTED
    #unroll
    for (var way = 0u; way < WAYS; way++) {
        products += length_of(cursors.entries[way]);
    }
#endif
#if LISTED
    let count = count_by_merging(&cursors);
#else
    var count: u32;
    if params.b_longest <= 4u {
        count = count_by_comparing(&cursors);
    } else {
        count = count_by_merging(&cursors);
    }
#endif
    if count != 0u {
#if LISTED
        write_count(params.first_task + row, task, count, NONE);
#else
        atomicStore(&row_entries[task.output], count);
#endif
    }
}
#endif

fn run(workgroup: u32) {
    let first = workgroup * LANE_ROWS * LANES + lane;
#if SKIPS_ROWS
    var waiting = 0u;
    #unroll
    for (var turn = 0u; turn < LANE_ROWS; turn++) {
        let row = first + turn * LANES;
        waiting |= (u32(row < params.task_count) & u32(length_of(a_row(min(row, params.task_count - 1u))) != 0u)) << turn;
    }
    for (var turns = as_uniform(workgroup_max(countOneBits(waiting))); turns != 0u; turns--) {
        merge_row(select(first + firstTrailingBit(waiting) * LANES, NONE, waiting == 0u));
        waiting &= waiting - 1u;
    }
#else
    merge_row(first);
#endif
#if !VALUES
#if !LISTED
    tally_products(products);
#endif
#endif
}
