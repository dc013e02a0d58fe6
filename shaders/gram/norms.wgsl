// Fills the table `norms` for the rows of A, from `first_norm` on.
//
// A team takes a row. Where there are rows longer than TEAM_ROW, the whole workgroup then takes
// those in turn. With `has_tiles`, it reads only their ends, and the surveys of the tiles in between.

const TEAMS = LANES / TEAM;

fn joined(one: Survey, other: Survey) -> Survey {
    return Survey(one.square + other.square, max(one.exponent, other.exponent), one.negatives + other.negatives);
}

// This lane's share of a row that the whole workgroup takes.
fn share_of_long_row(entries: Range) -> Survey {
    let tiles = Range(divide_up(entries.start, params.tile_entries), entries.end / params.tile_entries);
    if params.has_tiles == 0u || tiles.start >= tiles.end {
        return survey_from(entries, lane, LANES);
    }
    var between = Survey();
    for (var tile = tiles.start + lane; tile < tiles.end; tile += LANES) {
        let at = 3u * tile;
        between = joined(between, Survey(tile_surveys[at], u32(tile_surveys[at + 1u]), u32(tile_surveys[at + 2u])));
    }
    let head = survey_from(Range(entries.start, tiles.start * params.tile_entries), lane, LANES);
    let tail = survey_from(Range(tiles.end * params.tile_entries, entries.end), lane, LANES);
    return joined(joined(head, tail), between);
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
            let whole = workgroup_survey(share_of_long_row(long_entries));
            if lane == 0u {
                store_survey(row, whole, length_of(long_entries));
            }
            workgroupBarrier();
        }
    }
}
