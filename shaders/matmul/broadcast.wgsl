// Lets a whole small workgroup work on one row of B after another. Each lane loads an entry of A,
// and the entries are then broadcast from their owners to all lanes, ITEMS at a time.

// One entry of A: the entries of B that it multiplies, and its value.
struct LeftEntry {
    used: Range,
#if VALUES
    scale: Value,
#endif
}

#if ONE_SUBGROUP
fn publish_entry(entry: LeftEntry) {
}

fn broadcast(owner: u32, mine: LeftEntry) -> LeftEntry {
    var entry = LeftEntry();
    entry.used = Range(subgroupShuffle(mine.used.start, owner), subgroupShuffle(mine.used.end, owner));
#if VALUES
    entry.scale = subgroup_value(mine.scale, owner);
#endif
    return entry;
}
#else
var<workgroup> left_entries: array<LeftEntry, LANES>;

fn publish_entry(entry: LeftEntry) {
    workgroupBarrier();
    left_entries[lane] = entry;
    workgroupBarrier();
}

fn broadcast(owner: u32, mine: LeftEntry) -> LeftEntry {
    return left_entries[owner];
}
#endif

// Loads the entries of A from `first` on, one to a lane. Every lane must call it.
fn load_left_entries(task: Task, first: u32) -> LeftEntry {
    var entry = LeftEntry();
    if first + lane < task.entries.end {
        entry.used = b_row(a_column(first + lane));
#if VALUES
        entry.scale = a_values[first + lane];
#endif
    }
    publish_entry(entry);
    return entry;
}

// The entries of ITEMS neighbouring lanes, whose loads overlap.
struct Broadcasts {
    items: array<LeftEntry, ITEMS>,
    longest: u32,
}

fn broadcasts_from(owner: u32, mine: LeftEntry) -> Broadcasts {
    var lefts = Broadcasts();
    #unroll
    for (var item = 0u; item < ITEMS; item++) {
        lefts.items[item] = broadcast(owner + item, mine);
        lefts.longest = max(lefts.longest, length_of(lefts.items[item].used));
    }
    return lefts;
}
