// Y += α·C·X, where C is triplets sorted by row; or, with `is_diagonal`, Y += the diagonal of C.
//
// A workgroup takes a column of X and a tile of LANES triplets, and with it each row that starts there.
// All its lanes share what the last row has beyond the tile. A row's first lane then adds up the terms
// in order, so each cell has one writer.

// The tile's terms, and then each lane's sum beyond it.
var<workgroup> terms: array<Value, 2u * LANES>;
var<workgroup> term_rows: array<u32, 2u * LANES>;

// It is `rows` past the last triplet. With two returns, FXC would refuse the barrier that this steers.
fn row_at(place: u32) -> u32 {
    return select(params.rows, keys[min(place, params.capacity - 1u)], place < params.capacity);
}

fn term_at(place: u32, row: u32, column: u32) -> Value {
    let inner = sorted_columns[place];
    var term = sorted_values[place];
    if params.is_diagonal == 0u {
        term = multiply(term, x_values[params.x_first + inner * params.x_stride + column]);
    } else if inner != row {
        term = empty_sum();
    }
    return term;
}

fn run(workgroup: u32) {
    let column = workgroup % params.width;
    let start = workgroup / params.width * LANES;
    let last_row = row_at(start + LANES - 1u);
    var row_before = NONE;
    if start != 0u {
        row_before = row_at(start - 1u);
    }
    // No row starts here.
    if row_before == last_row || row_at(start) == params.rows {
        return;
    }

    let row = row_at(start + lane);
    var term = empty_sum();
    if row < params.rows {
        term = term_at(start + lane, row, column);
    }
    var beyond = empty_sum();
    for (var first = start + LANES; last_row < params.rows && row_at(first) == last_row; first += LANES) {
        if row_at(first + lane) == last_row {
            beyond = add(beyond, term_at(first + lane, last_row, column));
        }
    }
    terms[lane] = term;
    terms[LANES + lane] = beyond;
    term_rows[lane] = row;
    term_rows[LANES + lane] = row_at(start + LANES + lane);
    workgroupBarrier();

    if lane != 0u {
        row_before = term_rows[lane - 1u];
    }
    // The diagonal of a tall matrix ends before its rows do.
    if row == row_before || row >= params.height {
        return;
    }
    var sum = term;
    for (var slot = lane + 1u; slot < 2u * LANES; slot++) {
        if term_rows[slot] != row {
            break;
        }
        sum = add(sum, terms[slot]);
    }
    if params.has_alpha != 0u {
        sum = multiply(value_of_parts(params.alpha_low, params.alpha_high, params.alpha_imaginary_low, params.alpha_imaginary_high), sum);
    }
    let cell = params.y_first + row * params.y_stride + column;
    y_values[cell] = add(y_values[cell], sum);
}
