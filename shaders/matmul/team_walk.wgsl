// Takes each team through its task's products. In a step, a team has as many entries of one row of B as
// it has lanes, so their columns differ. Teams take steps together, but each at its own place.
//
// The entries of A wait on chip, ENTRIES for each lane. With RUNS, up to RUN of them that select
// rows of B with the same columns go in one step, for up to RUN rows of A that have the same columns.

const STAGED = ENTRIES * LANES;

// The first and the last entry of each row of B. An empty row has 1 and 0.
var<workgroup> staged_rows: array<vec2<u32>, STAGED>;
#if RUNS
var<workgroup> staged_depths: array<u32, STAGED>;
#endif
#if VALUES
var<workgroup> staged_scales: array<Value, RUN * STAGED>;
#endif

struct Cursor {
    // Where the current entry of A is staged, and the next. None from `stop` on starts a step.
    place: u32,
    next: u32,
    stop: u32,
    // The first and the last entry that are left of the current row of B.
    left: vec2<u32>,
#if RUNS
    // How many rows of B go together, and their length.
    depth: u32,
    length: u32,
#endif
}

// ITEMS steps, whose loads overlap.
struct Steps {
    // Columns, counted from the task's first. A lane with nothing to do in a step has NONE.
    keys: array<u32, ITEMS>,
#if VALUES
    places: array<u32, ITEMS>,
    values: array<Value, ITEMS * RUN>,
#if RUNS
    depths: array<u32, ITEMS>,
#endif
#endif
}

// Stages the task's entries from `first` on. Every lane must call it.
fn stage_entries(task: Task, first: u32) -> Cursor {
    workgroupBarrier();
    if first < task.entries.end {
        var rows: array<u32, ENTRIES>;
        #unroll
        for (var turn = 0u; turn < ENTRIES; turn++) {
            // Lanes past the end repeat the last entry, so that no load waits behind a branch.
            rows[turn] = a_column(min(first + turn * team.width + team.member, task.entries.end - 1u));
        }
        #unroll
        for (var turn = 0u; turn < ENTRIES; turn++) {
            let entry = min(first + turn * team.width + team.member, task.entries.end - 1u);
            let used = b_row(rows[turn]);
            staged_rows[turn * LANES + lane] = select(vec2(used.start, used.end - 1u), vec2(1u, 0u), used.start == used.end);
#if RUNS
            let alike = min(rows_alike(b_runs[rows[turn]]), task.entries.end - entry);
            var depth = 0u;
            #unroll
            for (var next = 0u; next < RUN; next++) {
                depth += u32(a_column(entry + min(next, alike - 1u)) == rows[turn] + next) & u32(next < alike);
            }
            staged_depths[turn * LANES + lane] = depth;
#endif
#if VALUES
            #unroll
            for (var row = 0u; row < RUN; row++) {
                let below = min(row, task.rows - 1u) * length_of(task.entries);
                staged_scales[row * STAGED + turn * LANES + lane] = a_values[entry + below];
            }
#endif
        }
    }
    workgroupBarrier();
    var cursor = Cursor();
    cursor.next = team.number;
    cursor.stop = team_word(min(task.entries.end - first, ENTRIES * team.width + 1u - RUN));
    cursor.left = vec2(1u, 0u);
    return cursor;
}

fn has_steps(cursor: Cursor) -> bool {
    return (cursor.left.x <= cursor.left.y) | (cursor.next < cursor.stop);
}

// How many entries of A a cursor with no steps left has been through.
fn entries_taken(cursor: Cursor) -> u32 {
    return cursor.next >> team.bits;
}

fn load_steps(cursor: ptr<function, Cursor>, columns: Range) -> Steps {
    var steps = Steps();
    var at = *cursor;
    #unroll
    for (var item = 0u; item < ITEMS; item++) {
        if (at.left.x > at.left.y) & (at.next < at.stop) {
            at.place = at.next;
            at.left = staged_rows[at.next];
#if RUNS
            at.depth = staged_depths[at.next];
            at.length = at.left.y + 1u - at.left.x;
            at.next += at.depth << team.bits;
#else
            at.next += 1u << team.bits;
#endif
        }
        let index = at.left.x + team.member;
        steps.keys[item] = NONE;
        if index <= at.left.y {
            let key = b_column(index) - columns.start;
#if IN_RANGES
            steps.keys[item] = select(NONE, key, key < length_of(columns));
#else
            steps.keys[item] = key;
#endif
#if VALUES
#if RUNS
            #unroll
            for (var deep = 0u; deep < RUN; deep++) {
                steps.values[item * RUN + deep] = b_values[index + min(deep, at.depth - 1u) * at.length];
            }
#else
            steps.values[item] = b_values[index];
#endif
#endif
        }
#if VALUES
        steps.places[item] = at.place;
#if RUNS
        steps.depths[item] = at.depth;
#endif
#endif
        at.left.x += team.width;
    }
    *cursor = at;
    return steps;
}
