// Lists a pair of another operation, with as many steps as `walk` takes for it.

// The merge and the search each leave a pair that suits the other with no steps and no target.
fn list_pair(pair: u32, a: Range, b: Range, result_place: u32) {
    let least = min(length_of(a), length_of(b));
    let is_skewed = least != 0u && max(length_of(a), length_of(b)) / params.skew >= least;
    let is_left = params.walk == select(SEARCH_WALK, MERGE_WALK, is_skewed);
    var steps = least;
    if params.walk == MERGE_WALK {
        steps = merge_steps(a, b);
    } else if params.walk == UNION_WALK {
        steps = length_of(a) + length_of(b);
    }
    write_pair(pair, a, b, select(steps, 0u, is_left));
    dot_pairs[target_word(pair)] = select(result_place, NONE, is_left);
}
