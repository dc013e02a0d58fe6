// The row merge (RMerge, as in ViennaCL): counts rows of C or, with VALUES, fills them.
//
// A workgroup a block of rows, a team a row, a lane a cursor into one row of B. A row of A longer
// than its team is merged a team's width at a time into scratch lists, which a second merge joins.
// `lists` starts with each block's team width and first scratch entry; the lists' columns follow,
// from `list_columns` on.

var<workgroup> next_scratch: atomic<u32>;

// What one merge reads and writes.
struct Merge {
    cursor: Range,
    from_lists: bool,
    to_lists: bool,
    output: u32,
#if VALUES
    scale: Value,
#endif
}

// An entry of a merged list. A lane delays writing its own until the team has one each, so that the
// writes coalesce.
struct Entry {
    column: u32,
#if VALUES
    value: Value,
#endif
}

fn head_of(cursor: Range, from_lists: bool) -> u32 {
    if cursor.start == cursor.end {
        return NONE;
    }
    if from_lists {
        return lists[params.list_columns + cursor.start];
    }
    return b_column(cursor.start);
}

fn write_entry(to_lists: bool, index: u32, pending: Entry) {
    if to_lists {
        lists[params.list_columns + index] = pending.column;
#if VALUES
        list_values[index] = pending.value;
    } else {
        c_pattern[params.c_columns + index] = pending.column;
        c_values[index] = pending.value;
#endif
    }
}

// Merges the lanes' sorted lists, and returns the number of distinct columns.
fn merge_lists(merge: Merge, width: u32) -> u32 {
    let member = lane & (width - 1u);
    var cursor = merge.cursor;
    var head = head_of(cursor, merge.from_lists);
    var count = 0u;
    var pending = Entry();
    while any_team(head != NONE) {
        var entry = Entry();
        entry.column = team_min(head, width);
        let leads = head == entry.column && head != NONE;
#if VALUES
        var term = empty_sum();
        if leads && merge.from_lists {
            term = list_values[cursor.start];
        } else if leads {
            term = add(empty_sum(), multiply(merge.scale, b_values[cursor.start]));
        }
        entry.value = team_add(term, width);
#endif
        if leads {
            cursor.start++;
            head = head_of(cursor, merge.from_lists);
        }
        if entry.column != NONE {
            if (count & (width - 1u)) == member {
                pending = entry;
            }
            count++;
            if (count & (width - 1u)) == 0u {
                write_entry(merge.to_lists, merge.output + count - width + member, pending);
            }
        }
    }
    let unwritten = count & (width - 1u);
    if member < unwritten {
        write_entry(merge.to_lists, merge.output + count - unwritten + member, pending);
    }
    return count;
}

// Takes as many scratch entries as the row has products; with no entries, takes none.
fn take_scratch(entries: Range, width: u32) -> u32 {
    let member = lane & (width - 1u);
    var products = 0u;
    for (var entry = entries.start + member; entry < entries.end; entry += width) {
        products += length_of(b_row(a_column(entry)));
    }
    products = team_sum(products, width);
    var start = 0u;
    if member == 0u && products != 0u {
        start = atomicAdd(&next_scratch, products);
    }
    return team_sum(start, width);
}

// Returns the number of entries in the row of C.
fn merge_row(entries: Range, output: u32, width: u32) -> u32 {
    let member = lane & (width - 1u);
    let two_levels = length_of(entries) > width;
    var next = output;
    if any_team(two_levels) {
        let scratch = take_scratch(front_of(entries, select(0u, NONE, two_levels)), width);
        next = select(output, scratch, two_levels);
    }
    var count = 0u;
    var second = Merge();
    for (var list = 0u; any_team(list * width < length_of(entries)); list++) {
        let entry = entries.start + list * width + member;
        var first = Merge();
        first.to_lists = two_levels;
        first.output = next;
        if entry < entries.end {
            first.cursor = b_row(a_column(entry));
#if VALUES
            first.scale = a_values[entry];
#endif
        }
        let merged = merge_lists(first, width);
        if !two_levels {
            count += merged;
        } else if list == member {
            second.cursor = Range(next, next + merged);
        }
        next += merged;
    }
    storageBarrier();
    second.from_lists = true;
    second.output = output;
    return count + merge_lists(second, width);
}

fn run(workgroup: u32) {
    let block = params.first_block + workgroup;
    let width = as_uniform(lists[2u * block]);
    if width == 0u {
        return;
    }
    if lane == 0u {
        atomicStore(&next_scratch, lists[2u * block + 1u]);
    }
    workgroupBarrier();
    let rows = front_of(Range(block * params.block_rows, params.rows), params.block_rows);
    for (var first = rows.start; first < rows.end; first += LANES / width) {
        let row = first + lane / width;
        var entries = Range(0u, 0u);
        var output = 0u;
        if row < rows.end {
            entries = a_row_unless_long(row);
#if VALUES
            output = c_pattern[params.c_first_row + row];
#endif
        }
        let count = merge_row(entries, output, width);
#if !VALUES
        if count != 0u && (lane & (width - 1u)) == 0u {
            atomicStore(&row_entries[params.c_first_row + row], count);
        }
#endif
    }
}
