// Surveys each tile of A's entries that lies within one row. A workgroup a tile.

fn run(workgroup: u32) {
    let entries = Range(workgroup * params.tile_entries, (workgroup + 1u) * params.tile_entries);
    let is_within = row_offset(row_of(entries.start) + 1u) >= entries.end;
    let survey = workgroup_survey(survey_from(front_of(entries, select(0u, NONE, is_within)), lane, LANES));
    if lane == 0u {
        tile_surveys[3u * workgroup] = survey.square;
        tile_surveys[3u * workgroup + 1u] = Value(survey.exponent);
        tile_surveys[3u * workgroup + 2u] = Value(survey.negatives);
    }
}
