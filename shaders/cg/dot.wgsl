// The partial sums of u·v for each column.

fn run(workgroup: u32) {
    let station = station_of(workgroup);
    var sum = Value(0);
    for (var first = station.first_row; first < params.rows; first += ITEMS * station.step) {
        var u: array<Value, ITEMS>;
        var v: array<Value, ITEMS>;
        #unroll
        for (var item = 0u; item < ITEMS; item++) {
            let row = first + item * station.step;
            u[item] = Value(0);
            v[item] = Value(0);
            if row < params.rows {
                u[item] = u_values[place_of(params.u_first, params.u_stride, row, station.column)];
                v[item] = v_values[place_of(params.v_first, params.v_stride, row, station.column)];
            }
        }
        #unroll
        for (var item = 0u; item < ITEMS; item++) {
            sum += u[item] * v[item];
        }
    }
    sum = column_total(sum);
    if leads_column(station) {
        sums[partial_place(params.plane, station.group, station.column)] = sum;
    }
}
