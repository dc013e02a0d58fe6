// Fills the table `norms` for the rows of A, from `first_norm` on.
//
// A team takes a row. Where there are rows longer than TEAM_ROW, the whole workgroup then takes
// those in turn.

const TEAMS = LANES / TEAM;

struct Survey {
    square: Value,
    exponent: u32,
    negatives: u32,
}

fn survey_from(entries: Range, first: u32, stride: u32) -> Survey {
    var survey = Survey();
    for (var entry = entries.start + first; entry < entries.end; entry += stride) {
        let value = a_values[entry];
        survey.square += value * value;
        survey.exponent = max(survey.exponent, max(exponent_of(value), u32(!is_zero(value))));
        survey.negatives += u32(has_sign(value));
    }
    return survey;
}

fn store_survey(row: u32, survey: Survey, length: u32) {
    let entries = Value(length);
    var norm = survey.square;
    var slack = Value(u32(length > params.long_row));
    if survey.exponent > params.greatest_exponent || (survey.exponent != 0u && survey.exponent < params.least_exponent) {
        norm = Value(0);
        slack = WILD;
    } else if params.gram_function == RBF {
        let gamma = value_of(params.gamma_low, params.gamma_high);
        slack = abs(gamma) * (error_of_square(norm, entries) + norm * entries * ROUNDING);
    } else {
        norm = sqrt(norm);
    }
    let place = params.first_norm + row;
    norms[norm_place(NORM, place)] = norm;
    norms[norm_place(SLACK, place)] = slack;
    norms[norm_place(ENTRIES, place)] = select(entries, -entries, survey.negatives != 0u);
    norms[norm_place(EXPONENT, place)] = Value(survey.exponent);
}

fn run(workgroup: u32) {
    let rows = front_of(Range(workgroup * TEAMS, params.rows), TEAMS);
    let own = min(rows.start + lane / TEAM, rows.end - 1u);
    let entries = Range(a_pattern[own], a_pattern[own + 1u]);
    let is_mine = lane / TEAM < length_of(rows) && length_of(entries) <= TEAM_ROW;
    let share = survey_from(front_of(entries, select(0u, TEAM_ROW, is_mine)), lane % TEAM, TEAM);
    let survey = Survey(team_add(share.square, TEAM), ~team_min(~share.exponent, TEAM), team_sum(share.negatives, TEAM));
    if is_mine && lane % TEAM == 0u {
        store_survey(own, survey, length_of(entries));
    }
    for (var row = rows.start; row < rows.end && params.longest_row > TEAM_ROW; row++) {
        let long_entries = Range(a_pattern[row], a_pattern[row + 1u]);
        if length_of(long_entries) > TEAM_ROW {
            let part = survey_from(long_entries, lane, LANES);
            let whole = Survey(workgroup_add(part.square), workgroup_max(part.exponent), workgroup_sum(part.negatives));
            if lane == 0u {
                store_survey(row, whole, length_of(long_entries));
            }
            workgroupBarrier();
        }
    }
}
