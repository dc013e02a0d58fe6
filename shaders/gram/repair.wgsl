// Computes again, from the two rows themselves, each cell that `finish` has doubted: the RBF from
// differences, the cosine from rows scaled to about 1, and every sum in blocks. X is A here, and Y is B.
//
// A workgroup takes `share` words of `doubts`. The fewer cells those mark, the more lanes share the
// merge of each cell's rows, by merge path.

// Sums go in blocks of this many terms, and of this many blocks.
const BLOCK = 64u;

// For the cosine: x·y, ‖x‖² and ‖y‖². The other functions have one sum, the first.
alias Sums = vec3<Value>;

var<workgroup> lane_marks: array<u32, LANES>;
var<workgroup> marks_before: array<u32, LANES>;
var<workgroup> lane_sums: array<Sums, LANES>;

// The place of the workgroup's `index`th mark among its bits.
fn place_of_mark(index: u32) -> u32 {
    var word = 0u;
    for (var step = LANES / 2u; step != 0u; step /= 2u) {
        word += select(0u, step, marks_before[word + step] <= index);
    }
    var marks = lane_marks[word];
    for (var passed = marks_before[word]; passed < index; passed++) {
        marks &= marks - 1u;
    }
    return 32u * word + firstTrailingBit(marks);
}

// A finite value over the power of two with this biased exponent, which is no less than its own. It
// goes by bits, so that a subnormal value keeps its digits.
fn relative_to(value: Value, exponent: u32) -> Value {
    let own = max(exponent_of(value), 1u);
    let digits = Value(magnitude_of(value) - (Bits(own - 1u) << FRACTION_BITS));
    let scaled = digits * power_of_two(max(i32(own) - i32(exponent), -100) - i32(FRACTION_BITS));
    return select(scaled, -scaled, has_sign(value));
}

// What one column adds to the sums. A row that lacks the column has a zero there.
fn terms_of(x: Value, y: Value, is_match: bool, exponents: vec2<u32>) -> Sums {
    if params.gram_function == RBF {
        let shrink = value_of(params.shrink_low, params.shrink_high);
        let gap = min(abs(shrink * x - shrink * y), value_of(params.widest_low, params.widest_high));
        let scaled = gap * value_of(params.stretch_low, params.stretch_high);
        return Sums(scaled * scaled, Value(0), Value(0));
    }
    if params.gram_function == COSINE {
        let x_scaled = relative_to(x, exponents.x);
        let y_scaled = relative_to(y, exponents.y);
        return Sums(x_scaled * y_scaled, x_scaled * x_scaled, y_scaled * y_scaled);
    }
    return Sums(select(Value(0), x * y, is_match), Value(0), Value(0));
}

// The sums over these steps of the merge, which has one for each entry of either row. The step that
// takes X's entry serves a column that both rows have.
fn merge_sums(x: Range, y: Range, steps: Range, exponents: vec2<u32>) -> Sums {
    let from_x = merge_split(x, y, steps.start, split_bounds(x, y, steps.start));
    var x_entry = x.start + from_x;
    var y_entry = y.start + steps.start - from_x;
    var taken = NONE;
    if from_x != 0u {
        taken = a_index(x_entry - 1u);
    }
    var block = Sums();
    var blocks = Sums();
    var rest = Sums();
    for (var step = 1u; step <= length_of(steps); step++) {
        var x_column = NONE;
        var y_column = NONE;
        if x_entry < x.end {
            x_column = a_index(x_entry);
        }
        if y_entry < y.end {
            y_column = b_index(y_entry);
        }
        var x_value = Value(0);
        var y_value = Value(0);
        if y_column <= x_column && y_column != taken {
            y_value = b_values[y_entry];
        }
        if x_column <= y_column {
            x_value = a_values[x_entry];
            taken = x_column;
            x_entry++;
        } else {
            y_entry++;
        }
        block += terms_of(x_value, y_value, x_column == y_column, exponents);
        if step % BLOCK == 0u {
            blocks += block;
            block = Sums();
        }
        if step % (BLOCK * BLOCK) == 0u {
            rest += blocks;
            blocks = Sums();
        }
    }
    return rest + (blocks + block);
}

// The sums of the `width` neighbouring lanes, for the first of them. Every lane must call it.
fn sums_of_lanes(own: Sums, width: u32) -> Sums {
    var sums = own;
    for (var half = width / 2u; half != 0u; half /= 2u) {
        lane_sums[lane] = sums;
        workgroupBarrier();
        sums += lane_sums[lane ^ half];
        workgroupBarrier();
    }
    return sums;
}

fn cell_of(sums: Sums, exponents: vec2<u32>) -> Value {
    if params.gram_function != RBF && params.gram_function != COSINE {
        return function_of_dot(sums.x);
    }
    if params.gram_function == COSINE && min(exponents.x, exponents.y) == 0u {
        return Value(0);
    }
    if max(exponents.x, exponents.y) == TOP_EXPONENT {
        return value_of(NONE, NONE / 2u);
    }
    if params.gram_function == COSINE {
        return cosine(sums.x, sqrt(sums.y) * sqrt(sums.z));
    }
    let exponent = value_of(params.rate_low, params.rate_high) * sums.x;
    return select(exponential(-exponent), Value(1), is_zero(exponent));
}

fn run(workgroup: u32) {
    let words = front_of(Range(workgroup * params.share, params.words), params.share);
    var marks = 0u;
    if lane < length_of(words) {
        marks = doubts[1u + words.start + lane];
    }
    let scan = workgroup_scan(countOneBits(marks));
    let cells = as_uniform(scan.total);
    lane_marks[lane] = marks;
    marks_before[lane] = scan.before;
    workgroupBarrier();
    let width = max(LANES >> log2_up(cells), params.least_width);
    for (var first = 0u; first < cells; first += LANES / width) {
        let index = first + lane / width;
        let cell = 32u * words.start + place_of_mark(min(index, cells - 1u));
        let row = cell / params.cols;
        let column = cell % params.cols;
        let x_row = params.a_first_row + row;
        // In a symmetric panel, the cell above the diagonal also serves its image.
        let image_row = column - params.a_first_row;
        let has_image = params.is_symmetric != 0u && image_row < params.rows;
        let has_work = index < cells && !(has_image && column < x_row);
        let x_exponent = u32(norms[norm_place(EXPONENT, x_row)]);
        let exponents = vec2(x_exponent, u32(norms[norm_place(EXPONENT, params.first_y_norm + column)]));
        var sums = Sums();
        if has_work {
            let x = Range(a_pattern[x_row], a_pattern[x_row + 1u]);
            let y = Range(b_pattern[column], b_pattern[column + 1u]);
            let steps = length_of(x) + length_of(y);
            let own = divide_up(steps, width);
            sums = merge_sums(x, y, front_of(Range(min(lane % width * own, steps), steps), own), exponents);
        }
        sums = sums_of_lanes(sums, width);
        if has_work && lane % width == 0u {
            let value = cell_of(sums, exponents);
            k_values[params.k_first + row * params.k_stride + column] = value;
            if has_image {
                k_values[params.k_first + image_row * params.k_stride + x_row] = value;
            }
        }
    }
}
