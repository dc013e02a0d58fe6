// Holds each column's true residual against its tolerance. A lane a column.
//
// With `is_first` it starts the columns that miss it. With `may_resume` it starts again those whose
// running residual has drifted from the true one, if that has halved since their last start.

fn run(workgroup: u32) {
    let column = workgroup * LANES + lane;
    if column >= params.cols {
        return;
    }
    var state = State();
    if params.is_first == 0u {
        state = load_state(column);
    }
    let size = b_norms[PARTS * column];
    let gap = r_norms[PARTS * column];
    let wanted = greater_of(
        product_of(value_of(params.relative_low, params.relative_high), size),
        value_of(params.absolute_low, params.absolute_high),
    );
    // Underflow may hide so much of the residual. That counts only where rounding hides less.
    let least = value_of(params.least_low, params.least_high);
    let underflow = value_of(params.underflow_low, params.underflow_high);
    let hidden = select(underflow, Value(0), is_at_most(underflow, least * size));
    let tolerance = select(wanted - hidden, wanted, is_zero(hidden));
    let resumes = params.may_resume != 0u && state.status == STALLED && is_at_most(gap + gap, state.scale);
    state.residual = quotient_of(select(gap, hidden, is_zero(gap)), size);
    if is_zero(size) {
        state.status = ZERO_RIGHT_SIDE;
        state.residual = Value(0);
    } else if !is_finite(size) || !is_finite(gap) {
        state.status = BREAKDOWN;
    } else if is_at_most(hidden, wanted) && is_at_most(gap, tolerance) {
        state.status = CONVERGED;
    } else if is_at_most(gap, hidden) {
        state.status = STALLED;
    } else if params.is_first != 0u || resumes {
        let share = greater_of(value_of(params.aim_low, params.aim_high) * quotient_of(tolerance, gap), least);
        state.status = RUNNING;
        state.scale = gap;
        state.goal = share * share;
    }
    store_state(column, state);
}
