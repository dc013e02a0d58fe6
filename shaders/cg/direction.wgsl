// Ends an iteration: x += α·p, and unless the column now stops, p = z + β·p. Moving x here, and not with r,
// reads p once for both. With `is_first` it only sets p = z, and clears the x of a zero right side.

// The status of a running column, from r·r and r·z.
fn next_status(state: State, square: Value, product: Value) -> u32 {
    if !is_finite(square) {
        return BREAKDOWN;
    }
    // It has converged only if the true residual says so too.
    if is_at_most(square, state.goal) {
        return STALLED;
    }
    if state.iterations >= params.limit {
        return OUT_OF_ITERATIONS;
    }
    return select(BREAKDOWN, RUNNING, is_positive(product));
}

fn run(workgroup: u32) {
    let station = station_of(workgroup);
    var state = load_state(min(station.column, params.cols - 1u));
    let square = total_of(0u, station);
    var product = square;
    if params.is_preconditioned != 0u {
        product = total_of(1u, station);
    }
    let moves = state.status == RUNNING && params.is_first == 0u;
    let clears = state.status == ZERO_RIGHT_SIDE && params.is_first != 0u;
    var distance = Value(0);
    var beta = Value(0);
    if moves {
        distance = state.alpha * state.scale;
        beta = ratio_of(product, state.rho);
        state.iterations += 1u;
    }
    if state.status == RUNNING {
        state.status = next_status(state, square, product);
        state.rho = product;
    }
    let turns = state.status == RUNNING;
    if leads_column(station) && station.group == 0u {
        store_state(station.column, state);
    }

    let first_row = select(params.rows, station.first_row, moves || turns || clears);
    for (var first = first_row; first < params.rows; first += ITEMS * station.step) {
        var x: array<Value, ITEMS>;
        var p: array<Value, ITEMS>;
        var z: array<Value, ITEMS>;
        var weight: array<Value, ITEMS>;
        #unroll
        for (var item = 0u; item < ITEMS; item++) {
            let row = first + item * station.step;
            x[item] = Value(0);
            p[item] = Value(0);
            weight[item] = Value(1);
            if row < params.rows {
                if moves {
                    x[item] = x_values[place_of(params.x_first, params.x_stride, row, station.column)];
                    p[item] = p_values[place_of(params.p_first, params.p_stride, row, station.column)];
                }
                z[item] = z_values[place_of(params.z_first, params.z_stride, row, station.column)];
                if params.has_weights != 0u {
                    weight[item] = weights[row - row % PARTS];
                }
            }
        }
        #unroll
        for (var item = 0u; item < ITEMS; item++) {
            let row = first + item * station.step;
            if row < params.rows && (moves || clears) {
                x_values[place_of(params.x_first, params.x_stride, row, station.column)] = x[item] + distance * p[item];
            }
            if row < params.rows && turns {
                p_values[place_of(params.p_first, params.p_stride, row, station.column)] = weight[item] * z[item] + beta * p[item];
            }
        }
    }
}
