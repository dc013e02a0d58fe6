// Finds the kth best of a run of candidates, by quickselect, which only compares and so serves every
// scalar. Of equal values the earlier is the better.

struct Candidate {
    value: Value,
    // NONE for no candidate.
    index: u32,
}

// A fixed shuffle of the indices picks the pivots, and this is its inverse. It takes no index to 0.
const SHUFFLE = 0x9e3779b1u;
const UNSHUFFLE = 0x0e8b2f51u;

fn candidate(index: u32) -> Candidate {
#if WINDOWED
    return Candidate(c_values[index], index);
#else
    return Candidate(a_values[index], index);
#endif
}

// It holds, too, if either is no candidate, which so serves as an open bound.
fn is_better(one: Candidate, other: Candidate) -> bool {
    let is_open = one.index == NONE || other.index == NONE;
    return is_open || is_ahead(one.value, other.value) || (key_of(one.value) == key_of(other.value) && one.index < other.index);
}

// There must be more than `top_k` candidates, and no NaN. Every lane must call it.
fn find_cut(candidates: Range) -> Candidate {
    var above = Candidate(Value(0), NONE);
    var below = above;
    var pivot = above;
    for (var round = candidates.start; round < candidates.end; round++) {
        var pick = 0u;
        for (var index = candidates.start + lane; index < candidates.end; index += LANES) {
            if is_better(above, candidate(index)) && is_better(candidate(index), below) {
                pick = max(pick, (index + 1u) * SHUFFLE);
            }
        }
        // The bound keeps the load safe even if a driver's comparisons are not an order.
        pivot = candidate(min(workgroup_max(pick) * UNSHUFFLE - 1u, candidates.end - 1u));
        var better = 0u;
        for (var index = candidates.start + lane; index < candidates.end; index += LANES) {
            better += u32(is_better(candidate(index), pivot));
        }
        let rank = as_uniform(workgroup_sum(better)) + 1u;
        if rank == params.top_k {
            break;
        }
        if rank < params.top_k {
            above = pivot;
        } else {
            below = pivot;
        }
    }
    return pivot;
}
