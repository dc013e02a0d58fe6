// Cuts a heavy row into equal ranges of columns, so that several workgroups share it.

struct Cut {
    u32 pieces;
    u32 width;
    u32 bin;
};

// Piece `piece`, from 0, of a row that is cut.
DEVICE Task piece_of(const Task& row, Cut cut, u32 piece) {
    auto task = row;
    if (cut.pieces > 1u) {
        task.columns.start += piece * cut.width;
        task.columns = front_of(task.columns, cut.width);
        task.piece = piece + 1u;
        task.products = row.products / cut.pieces;
        task.size = task.products;
    }
    return task;
}

// A row with no products has no pieces.
DEVICE Cut cut_row(const Arguments& args, const Task& task) {
    if (task.products == 0u) {
        return Cut{};
    }
    const auto span = length_of(task.columns);
    const auto length = length_of(task.entries);
    const auto worthwhile = task.products / length / PRODUCTS_A_SEARCH;
    auto wanted = min(divide_up(task.products, args.piece_products), worthwhile);
    const auto windows = divide_up(span, args.window_columns);
    if (length > 1u && task.products / 2u >= span) {
        // Dense rows are filled a window at a time, which is quick for its products.
        wanted = min(wanted, max(windows, wanted / DENSE_PIECES));
    }
    if (length > args.expanded_length) {
        // So are long rows, and their windows may as well run side by side.
        wanted = max(wanted, min(windows, task.products / args.window_columns));
    }
    auto cut = Cut{1u, divide_up(span, min(max(wanted, 1u), MAX_PIECES)), 0u};
    cut.pieces = divide_up(span, cut.width);
    cut.bin = choose_bin(args, piece_of(task, cut, 0u), NONE);
    return cut;
}

DEVICE Task task_of_row(const Arguments& args, u32 row, uint4 summary) {
    const auto columns = Range{summary.y, summary.z};
    return Task{a_row(args, row), columns, args.c_first_row + row, 0u, summary.x, summary.x};
}
