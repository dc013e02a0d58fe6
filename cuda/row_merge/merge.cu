// The row merge (RMerge, as in ViennaCL): counts rows of C or, with VALUES, fills them.
// shaders/row_merge/merge.wgsl explains the method.

DEVICE u32 Kernel::head_of(Range cursor, bool from_lists) {
    if (cursor.start == cursor.end) {
        return NONE;
    }
    if (from_lists) {
        return lists[params.list_columns + cursor.start];
    }
    return b_column(cursor.start);
}

DEVICE void Kernel::write_entry(bool to_lists, u32 index, Entry pending) {
    if (to_lists) {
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
DEVICE u32 Kernel::merge_lists(Merge merge, u32 width) {
    const auto member = lane & (width - 1u);
    auto cursor = merge.cursor;
    auto head = head_of(cursor, merge.from_lists);
    u32 count = 0u;
    auto pending = Entry{};
    while (any_team(head != NONE)) {
        auto entry = Entry{};
        entry.column = team_min(head, width);
        const auto leads = head == entry.column && head != NONE;
#if VALUES
        Value term = empty_sum();
        if (leads && merge.from_lists) {
            term = list_values[cursor.start];
        } else if (leads) {
            term = add(empty_sum(), multiply(merge.scale, b_values[cursor.start]));
        }
        entry.value = team_add(term, width);
#endif
        if (leads) {
            cursor.start++;
            head = head_of(cursor, merge.from_lists);
        }
        if (entry.column != NONE) {
            if ((count & (width - 1u)) == member) {
                pending = entry;
            }
            count++;
            if ((count & (width - 1u)) == 0u) {
                write_entry(merge.to_lists, merge.output + count - width + member, pending);
            }
        }
    }
    const auto unwritten = count & (width - 1u);
    if (member < unwritten) {
        write_entry(merge.to_lists, merge.output + count - unwritten + member, pending);
    }
    return count;
}

// Takes as many scratch entries as the row has products; with no entries, takes none.
DEVICE u32 Kernel::take_scratch(Range entries, u32 width) {
    const auto member = lane & (width - 1u);
    u32 products = 0u;
    for (u32 entry = entries.start + member; entry < entries.end; entry += width) {
        products += length_of(b_row(a_column(entry)));
    }
    products = team_sum(products, width);
    u32 start = 0u;
    if (member == 0u && products != 0u) {
        start = atomicAdd(&next_scratch, products);
    }
    return team_sum(start, width);
}

// Returns the number of entries in the row of C.
DEVICE u32 Kernel::merge_row(Range entries, u32 output, u32 width) {
    const auto member = lane & (width - 1u);
    const auto two_levels = length_of(entries) > width;
    auto next = output;
    if (any_team(two_levels)) {
        const auto scratch = take_scratch(front_of(entries, two_levels ? NONE : 0u), width);
        next = two_levels ? scratch : output;
    }
    u32 count = 0u;
    auto second = Merge{};
    for (u32 list = 0u; any_team(list * width < length_of(entries)); list++) {
        const auto entry = entries.start + list * width + member;
        auto first = Merge{};
        first.to_lists = two_levels;
        first.output = next;
        if (entry < entries.end) {
            first.cursor = b_row(a_column(entry));
#if VALUES
            first.scale = a_values[entry];
#endif
        }
        const auto merged = merge_lists(first, width);
        if (!two_levels) {
            count += merged;
        } else if (list == member) {
            second.cursor = Range{next, next + merged};
        }
        next += merged;
    }
    workgroupBarrier();
    second.from_lists = true;
    second.output = output;
    return count + merge_lists(second, width);
}

DEVICE void Kernel::run(u32 workgroup) {
    const auto block = params.first_block + workgroup;
    const auto width = lists[2u * block];
    if (width == 0u) {
        return;
    }
    if (lane == 0u) {
        next_scratch = lists[2u * block + 1u];
    }
    workgroupBarrier();
    const auto rows = front_of(Range{block * params.block_rows, params.rows}, params.block_rows);
    for (u32 first = rows.start; first < rows.end; first += LANES / width) {
        const auto row = first + lane / width;
        auto entries = Range{0u, 0u};
        u32 output = 0u;
        if (row < rows.end) {
            entries = a_row_unless_long(row);
#if VALUES
            output = c_pattern[params.c_first_row + row];
#endif
        }
        const auto count = merge_row(entries, output, width);
#if !VALUES
        if (count != 0u && (lane & (width - 1u)) == 0u) {
            row_entries[params.c_first_row + row] = count;
        }
#endif
    }
}
