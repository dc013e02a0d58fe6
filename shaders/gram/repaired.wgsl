// Makes a cell of its repaired sums, and stores it.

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

fn store_with_image(cell: u32, value: Value) {
    k_values[params.k_first + cell / params.cols * params.k_stride + y_row_of(cell)] = value;
    if has_image(cell) {
        let image_row = y_row_of(cell) - params.a_first_row;
        k_values[params.k_first + image_row * params.k_stride + x_row_of(cell)] = value;
    }
}
