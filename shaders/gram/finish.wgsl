// Turns the dot product of a row of X and a row of Y into their cell of the Gram matrix.
//
// Without FUSED the cell is the sum itself. With it, `gram_function` says what it is, and a cell
// that rounding, overflow or underflow may have spoilt is left to the kernel `gram_repair`.

#if FUSED
// An RBF is sure if it is within TOLERANCE of the exact value, and within LOOSEST in proportion to
// that, or if its exponent is beyond UNDERFLOW. The exponential's own error comes on top.
#if WIDE_VALUES
const TOLERANCE = Value(0x1p-40);
const LOOSEST = Value(0x1p-26);
const UNDERFLOW = Value(746);
#else
const TOLERANCE = Value(0x1p-17);
const LOOSEST = Value(0x1p-10);
const UNDERFLOW = Value(104);
#endif

// `doubts` has a bit for each cell of the panel, after a count of its words that are not zero.
fn doubted(row: u32, column: u32) -> Value {
    let cell = (row - params.a_first_row) * params.cols + column;
    if atomicOr(&doubts[1u + cell / 32u], 1u << (cell % 32u)) == 0u {
        atomicAdd(&doubts[0], 1u);
    }
    return Value(0);
}

// The most times that a product of two rows is rounded on its way into their sum.
fn roundings(x: u32, y: u32) -> Value {
    let x_entries = abs(norms[norm_place(ENTRIES, x)]);
    let matches = min(x_entries, abs(norms[norm_place(ENTRIES, y)]));
#if IN_BLOCKS
    return min(matches, Value(2.0 * sqrt(f32(x_entries))) + Value(LEAST_BLOCK + 2u));
#else
    return matches;
#endif
}

// A closer bound than the rows' slacks on the error of their squared distance.
fn error_of_distance(sum: Value, x: u32, y: u32) -> Value {
    let x_entries = norms[norm_place(ENTRIES, x)];
    let y_entries = norms[norm_place(ENTRIES, y)];
    let squares = error_of_square(norms[x], abs(x_entries)) + error_of_square(norms[y], abs(y_entries));
    // Twice the sum of the products' magnitudes is no more than this.
    let twice = select(Value(2) * sum, norms[x] + norms[y], min(x_entries, y_entries) < Value(0));
    return squares + twice * roundings(x, y) * ROUNDING;
}

// For `cell` = exp(-gamma · distance), whose exponent may be off by `slack`. Rows that may be equal
// are never sure, so that the repair gives them exactly 1.
fn is_sure(cell: Value, gamma: Value, distance: Value, slack: Value) -> bool {
    let is_close = (slack <= LOOSEST) & (slack * min(cell, Value(1)) <= TOLERANCE);
    return (is_close & (abs(gamma) * distance >= slack)) | (gamma * distance - slack > UNDERFLOW);
}

// What nearly every cell needs to know of a row.
struct Facts {
    norm: Value,
    slack: Value,
}

fn facts_of(row: u32) -> Facts {
    return Facts(norms[norm_place(NORM, row)], norms[norm_place(SLACK, row)]);
}

struct Draft {
    cell: Value,
    is_sure: bool,
}

// The cell, and whether the rows' slacks alone vouch for it. It loads nothing, so that a caller can
// have the loads of many cells under way at once.
fn draft(sum: Value, x: Facts, y: Facts) -> Draft {
    let slack = x.slack + y.slack;
    if params.gram_function == RBF {
        let gamma = value_of(params.gamma_low, params.gamma_high);
        let distance = x.norm + y.norm - Value(2) * sum;
        let cell = exponential(-gamma * distance);
        return Draft(cell, (slack < WILD) & is_sure(cell, gamma, distance, slack));
    }
    if params.gram_function == COSINE {
        return Draft(cosine(sum, x.norm * y.norm), slack <= Value(1));
    }
    return Draft(function_of_dot(sum), slack <= Value(1));
}

// Whether a closer bound vouches for a draft that is not sure.
fn holds_up(cell: Value, sum: Value, x: u32, y: u32) -> bool {
    if params.gram_function == RBF {
        let gamma = value_of(params.gamma_low, params.gamma_high);
        return is_sure(cell, gamma, norms[x] + norms[y] - Value(2) * sum, abs(gamma) * error_of_distance(sum, x, y));
    }
    // Long rows with a small cosine seldom share many columns, so they may be 16 times as long.
    let likeness = max(abs(cosine(sum, norms[x] * norms[y])), Value(0.0625));
    return roundings(x, y) * likeness <= Value(params.long_row);
}

fn finish(sum: Value, row: u32, column: u32) -> Value {
    if params.norm_rows == 0u {
        return function_of_dot(sum);
    }
    let y = params.first_y_norm + column;
    let x_facts = facts_of(row);
    let y_facts = facts_of(y);
    let drafted = draft(sum, x_facts, y_facts);
    if drafted.is_sure {
        return drafted.cell;
    }
    if x_facts.slack + y_facts.slack < WILD {
        if params.gram_function == RBF && row == y {
            return Value(1);
        }
        if holds_up(drafted.cell, sum, row, y) {
            return drafted.cell;
        }
    }
    return doubted(row, column);
}
#else
fn finish(sum: Value, row: u32, column: u32) -> Value {
    return dense_cell(sum);
}
#endif
