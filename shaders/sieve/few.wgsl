// Keeps the `top_k` best entries of each row of A that pass the rules, where that is at most half the
// lanes. A workgroup a row.
//
// Each group of lanes finds its best entry, and the kth best of those bounds the cut from below. A second
// pass gathers on chip the few entries that reach the bound. If they are too many, the kth best of those
// that fit is a higher bound.

const ROOM = 2u * LANES;

var<workgroup> gathered: array<Candidate, ROOM>;
var<workgroup> gathered_count: atomic<u32>;
var<workgroup> kth_best: Candidate;

// The rules are asked only of entries that reach the bound, since a mask costs a search.
fn reaches(entry: u32, bound: Candidate, row: u32) -> bool {
    let mine = candidate(entry);
    return (entry == bound.index || is_better(mine, bound)) && value_stays(mine.value) && entry_stays(row, entry);
}

// The place of an entry among the first `count` gathered.
fn standing(mine: Candidate, count: u32) -> u32 {
    var better = 0u;
    for (var index = 0u; index < count; index++) {
        let other = gathered[index];
        better += u32(other.index != NONE && is_better(other, mine));
    }
    return better;
}

// The kth best of the first `count` gathered, or no candidate. Every lane must call it.
fn find_bound(count: u32) -> Candidate {
    if lane == 0u {
        kth_best = Candidate(Value(0), NONE);
        atomicStore(&gathered_count, 0u);
    }
    workgroupBarrier();
    for (var index = lane; index < count; index += LANES) {
        if gathered[index].index != NONE && standing(gathered[index], count) + 1u == params.top_k {
            kth_best = gathered[index];
        }
    }
    workgroupBarrier();
    return kth_best;
}

fn run(workgroup: u32) {
    let entries = Range(a_pattern[workgroup], a_pattern[workgroup + 1u]);
    var best = Candidate(Value(0), NONE);
    var count = 0u;
    if length_of(entries) > LANES {
        for (var entry = entries.start + lane; entry < entries.end; entry += LANES) {
            if reaches(entry, best, workgroup) {
                best = candidate(entry);
            }
        }
        gathered[lane] = best;
        // Fewer groups give a bound that is nearly as high, for far fewer comparisons.
        count = clamp(2u << log2_up(params.top_k), 32u, LANES);
        workgroupBarrier();
        if lane < count {
            for (var other = lane + count; other < LANES; other += count) {
                if gathered[other].index != NONE && is_better(gathered[other], best) {
                    best = gathered[other];
                }
            }
            gathered[lane] = best;
        }
    }
    // Each round rules out an entry. The bound on them holds even if a driver's comparisons are not an order.
    for (var round = entries.start; round < entries.end; round++) {
        let bound = find_bound(count);
        // Later rounds start anywhere, or a row that ascends would always give its worst.
        let skipped = (round - entries.start) * SHUFFLE % length_of(entries);
        for (var index = skipped + lane; index < skipped + length_of(entries); index += LANES) {
            let entry = entries.start + index - select(0u, length_of(entries), index >= length_of(entries));
            if reaches(entry, bound, workgroup) {
                let place = atomicAdd(&gathered_count, 1u);
                if place < ROOM {
                    gathered[place] = candidate(entry);
                }
            }
        }
        workgroupBarrier();
        let found = as_uniform(atomicLoad(&gathered_count));
        count = min(found, ROOM);
        workgroupBarrier();
        if found <= ROOM {
            break;
        }
    }
    for (var index = lane; index < count; index += LANES) {
        if standing(gathered[index], count) < params.top_k {
            keep(gathered[index].index);
        }
    }
}
