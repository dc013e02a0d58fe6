// What the table of norms needs to know of a run of A's entries.
//
// A tile is a run of `tile_entries` that starts at a multiple of that. `tile_surveys` has three values
// for each tile that lies within one row.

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

// The survey of all the lanes' shares, for the first lane. Every lane must call it.
fn workgroup_survey(share: Survey) -> Survey {
    return Survey(workgroup_add(share.square), workgroup_max(share.exponent), workgroup_sum(share.negatives));
}
