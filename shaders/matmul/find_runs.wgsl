// Finds the runs among rows of A, and adds the rows that repeat the one before to `totals[repeats]`.
// No run goes beyond its workgroup's rows, and none has rows that are empty or over `run_length`.

// The lanes that compare two rows.
const COMPARERS = 8u;

var<workgroup> compared: array<Range, LANES>;
var<workgroup> is_repeat: array<atomic<u32>, LANES + RUN>;

fn run(workgroup: u32) {
    let row = workgroup * LANES + lane;
    var entries = Range(0u, 0u);
    if lane != 0u && row < params.rows {
        entries = a_row(row);
        let length = length_of(entries);
        let may_repeat = length != 0u && length <= params.run_length && length == length_of(a_row(row - 1u));
        if !may_repeat || a_column(entries.start) != a_column(entries.start - length) {
            entries.end = entries.start;
        }
    }
    compared[lane] = entries;
    atomicStore(&is_repeat[lane], u32(length_of(entries) != 0u));
    if lane < RUN {
        atomicStore(&is_repeat[LANES + lane], 0u);
    }
    workgroupBarrier();
    for (var other = lane / COMPARERS; other < LANES; other += LANES / COMPARERS) {
        let theirs = compared[other];
        var differences = 0u;
        for (var entry = theirs.start + lane % COMPARERS; entry < theirs.end; entry += COMPARERS) {
            differences |= a_column(entry) ^ a_column(entry - length_of(theirs));
        }
        if differences != 0u {
            atomicStore(&is_repeat[other], 0u);
        }
    }
    workgroupBarrier();
    var first = lane;
    while atomicLoad(&is_repeat[first]) != 0u {
        first--;
    }
    var alike = 1u;
    while alike < RUN && atomicLoad(&is_repeat[lane + alike]) != 0u {
        alike++;
    }
    if row < params.rows {
        runs[row] = run_word(alike, (lane - first) % RUN == 0u);
    }
    let repeats = workgroup_sum(u32(first != lane));
    if lane == 0u && repeats != 0u {
        atomicAdd(&totals[params.repeats], repeats);
    }
}
