// Finds `digit` of the kth best entry of each long row, from the counts of the digit's values, and
// clears those. A workgroup takes a selection, and a lane a value.

fn run(workgroup: u32) {
    let first = workgroup * SELECTION_WORDS;
    let count = atomicExchange(&selections[first + lane], 0u);
    let better = atomicLoad(&selections[first + BETTER]) + workgroup_scan(count).before;
    storageBarrier();
    if better < params.top_k && params.top_k - better <= count {
        atomicOr(&selections[first + KNOWN + params.digit / 4u], lane << digit_shift());
        atomicStore(&selections[first + BETTER], better);
    }
}
