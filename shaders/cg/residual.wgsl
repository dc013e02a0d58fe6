// α = r·z / p·q, where q = A·p, and then r -= α·q. With `is_first` it divides r by its norm instead.
//
// It leaves the partial sums of r·r in plane 0 and, under Jacobi's `weights`, those of the new r·z in plane 1.

fn run(workgroup: u32) {
    let station = station_of(workgroup);
    var state = load_state(min(station.column, params.cols - 1u));
    var factor = Value(1);
    if params.is_first != 0u {
        factor = Value(1) / state.scale;
        state.alpha = Value(0);
    } else {
        let curvature = total_of(0u, station);
        if state.status == RUNNING {
            state.alpha = ratio_of(state.rho, curvature);
            state.status = select(BREAKDOWN, RUNNING, is_positive(curvature) && is_positive(state.alpha));
        }
    }

    var square = Value(0);
    var product = Value(0);
    // All lanes take the same turns, or FXC refuses the barriers that follow.
    let end_row = select(0u, params.rows, state.status == RUNNING && station.column < params.cols);
    for (var first = station.group * station.depth; first < params.rows; first += ITEMS * station.step) {
        var r: array<Value, ITEMS>;
        var q: array<Value, ITEMS>;
        var weight: array<Value, ITEMS>;
        #unroll
        for (var item = 0u; item < ITEMS; item++) {
            let row = first + station.rank + item * station.step;
            q[item] = Value(0);
            weight[item] = Value(1);
            if row < end_row {
                r[item] = r_values[place_of(params.r_first, params.r_stride, row, station.column)];
                if params.is_first == 0u {
                    q[item] = q_values[place_of(params.q_first, params.q_stride, row, station.column)];
                }
                if params.has_weights != 0u {
                    weight[item] = weights[row - row % PARTS];
                }
            }
        }
        #unroll
        for (var item = 0u; item < ITEMS; item++) {
            let row = first + station.rank + item * station.step;
            if row < end_row {
                let value = factor * r[item] - state.alpha * q[item];
                r_values[place_of(params.r_first, params.r_stride, row, station.column)] = value;
                square += value * value;
                product += value * (weight[item] * value);
            }
        }
    }

    square = column_total(square);
    if params.has_weights != 0u {
        product = column_total(product);
    }
    if leads_column(station) {
        sums[partial_place(0u, station.group, station.column)] = square;
        sums[partial_place(1u, station.group, station.column)] = product;
        if station.group == 0u {
            store_state(station.column, state);
        }
    }
}
