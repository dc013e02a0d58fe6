// What conjugate gradients know of each right-hand side, in STATE_WORDS words.
//
// Every workgroup reads a column's state from `before` and works out the same new one, which one lane
// writes to `after`. With IN_PLACE a lane has its column to itself, and there is only `after`.

struct State {
    status: u32,
    iterations: u32,
    // r·z.
    rho: Value,
    alpha: Value,
    // The residual and the direction are held divided by this, so that their dots stay in range.
    scale: Value,
    // The iteration stops when r·r is no more than this.
    goal: Value,
    // ‖b - A·x‖ / ‖b‖, as last measured.
    residual: Value,
}

fn state_word(place: u32) -> u32 {
#if IN_PLACE
    return after[place];
#else
    return before[place];
#endif
}

fn state_value(place: u32) -> Value {
    return value_of(state_word(place), state_word(place + 1u));
}

fn load_state(column: u32) -> State {
    let first = column * STATE_WORDS;
    return State(
        state_word(first),
        state_word(first + 1u),
        state_value(first + 2u),
        state_value(first + 4u),
        state_value(first + 6u),
        state_value(first + 8u),
        state_value(first + 10u),
    );
}

fn store_value(place: u32, value: Value) {
    after[place] = u32(bits_of(value) & Bits(0xffffffffu));
#if WIDE_VALUES
    after[place + 1u] = u32(bits_of(value) >> 32u);
#else
    after[place + 1u] = 0u;
#endif
}

fn store_state(column: u32, state: State) {
    let first = column * STATE_WORDS;
    after[first] = state.status;
    after[first + 1u] = state.iterations;
    store_value(first + 2u, state.rho);
    store_value(first + 4u, state.alpha);
    store_value(first + 6u, state.scale);
    store_value(first + 8u, state.goal);
    store_value(first + 10u, state.residual);
}

fn is_finite(value: Value) -> bool {
    return exponent_of(value) != TOP_EXPONENT;
}

// Whether it is finite and above 0.
fn is_positive(value: Value) -> bool {
    return is_finite(value) && key_of(value) > key_of(Value(0));
}

// For values that are not NaN.
fn is_at_most(one: Value, other: Value) -> bool {
    return key_of(one) <= key_of(other);
}
