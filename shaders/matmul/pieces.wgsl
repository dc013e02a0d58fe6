// Cuts a heavy row into equal ranges of columns, so that several workgroups share it.

struct Cut {
    pieces: u32,
    width: u32,
    bin: u32,
}

// Piece `piece`, from 0, of a row that is cut.
fn piece_of(row: Task, cut: Cut, piece: u32) -> Task {
    var task = row;
    if cut.pieces > 1u {
        task.columns.start += piece * cut.width;
        task.columns = front_of(task.columns, cut.width);
        task.piece = piece + 1u;
        task.products = row.products / cut.pieces;
        task.size = task.products;
    }
    return task;
}

// A row with no products has no pieces.
fn cut_row(task: Task) -> Cut {
    if task.products == 0u {
        return Cut();
    }
    let span = length_of(task.columns);
    let length = length_of(task.entries);
    let worthwhile = task.products / length / PRODUCTS_A_SEARCH;
    var wanted = min(divide_up(task.products, params.piece_products), worthwhile);
    let windows = divide_up(span, params.window_columns);
    if length > 1u && task.products / 2u >= span {
        // Dense rows are filled a window at a time, which is quick for its products.
        wanted = min(wanted, max(windows, wanted / DENSE_PIECES));
    }
    if length > params.expanded_length {
        // So are long rows, and their windows may as well run side by side.
        wanted = max(wanted, min(windows, task.products / LONG_PIECE));
    }
    var cut = Cut(1u, divide_up(span, min(max(wanted, 1u), MAX_PIECES)), 0u);
    cut.pieces = divide_up(span, cut.width);
    cut.bin = choose_bin(piece_of(task, cut, 0u), NONE).bin;
    return cut;
}

fn task_of_row(row: u32, summary: vec4<u32>) -> Task {
    let columns = Range(summary.y, summary.z);
    return Task(a_row(row), columns, params.c_first_row + row, 0u, summary.w, summary.x, summary.x);
}
