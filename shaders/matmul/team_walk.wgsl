// Takes each team through its task's products. In a step, a team has as many entries of one row of B as
// it has lanes, so their columns differ. Teams take steps together, but each at its own place.
//
// The entries of A wait on chip, ENTRIES for each lane. With RUNS, up to RUN of them that select
// rows of B with the same columns go in one step, for up to RUN rows of A that have the same columns.

const STAGED = ENTRIES * LANES;

var<workgroup> staged_rows: array<vec2<u32>, STAGED>;
#if RUNS
var<workgroup> staged_depths: array<u32, STAGED>;
#endif
#if VALUES
var<workgroup> staged_scales: array<Value, RUN * STAGED>;
#endif

struct Cursor {
    // The staged entries of A from which a step may start.
    staged: Range,
    // The next of them.
    entry: u32,
    // What is left of the current row of B.
    left: Range,
    // Where its entry is staged.
    place: u32,
#if RUNS
    // How many rows of B go together, and their length.
    depth: u32,
    length: u32,
#endif
}

// ITEMS steps, whose loads overlap. A lane with nothing to do in one has NONE for its column.
struct Steps {
    columns: array<u32, ITEMS>,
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
            staged_rows[turn * LANES + lane] = vec2(used.start, used.end);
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
    cursor.staged = front_of(Range(first, task.entries.end), ENTRIES * team.width + 1u - RUN);
    cursor.entry = first;
    return cursor;
}

fn has_steps(cursor: Cursor) -> bool {
    return cursor.left.start < cursor.left.end || cursor.entry < cursor.staged.end;
}

fn load_steps(cursor: ptr<function, Cursor>) -> Steps {
    var steps = Steps();
    var at = *cursor;
    #unroll
    for (var item = 0u; item < ITEMS; item++) {
        if at.left.start >= at.left.end && at.entry < at.staged.end {
            at.place = team_word(at.entry - at.staged.start);
            let used = staged_rows[at.place];
            at.left = Range(used.x, used.y);
#if RUNS
            at.depth = staged_depths[at.place];
            at.length = used.y - used.x;
            at.entry += at.depth;
#else
            at.entry++;
#endif
        }
        let index = at.left.start + team.member;
        steps.columns[item] = NONE;
        if index < at.left.end {
            steps.columns[item] = b_column(index);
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
        at.left.start += team.width;
    }
    *cursor = at;
    return steps;
}

struct Slots {
    items: array<u32, ITEMS>,
    // How many of them were free.
    claimed: u32,
}

// Finds or claims a slot for each column, in the team's part of `table`, which must have room.
fn insert_columns(steps: Steps) -> Slots {
    var slots = Slots();
    var found: array<u32, ITEMS>;
    #unroll
    for (var item = 0u; item < ITEMS; item++) {
        let column = steps.columns[item];
        slots.items[item] = team_word(hash_of(column, log2_up(TABLE) - team.bits));
        found[item] = column;
        if column != NONE {
            found[item] = claim(slots.items[item], column);
        }
    }
    #unroll
    for (var item = 0u; item < ITEMS; item++) {
        let column = steps.columns[item];
        // Triangular steps visit every slot.
        for (var stride = 1u << team.bits; found[item] != NONE && found[item] != column; stride += 1u << team.bits) {
            slots.items[item] = (slots.items[item] + stride) % TABLE;
            found[item] = claim(slots.items[item], column);
        }
        reconverge();
        slots.claimed += u32(found[item] != column);
    }
    return slots;
}
