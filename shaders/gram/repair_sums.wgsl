// A cell from the two rows themselves: the RBF from differences, the cosine from rows scaled to about
// 1, and every sum in blocks. X is A here, and Y is B. `exponents` are the greatest of the two rows.

// Sums go in blocks of this many terms, and of this many blocks.
const BLOCK = 64u;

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
// takes X's entry serves a column that both rows have. `bounds` are on how many earlier steps take X's.
fn merge_sums(x: Range, y: Range, steps: Range, bounds: Range, exponents: vec2<u32>) -> Sums {
    let from_x = merge_split(x, y, steps.start, bounds);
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
