// A task is a row of C or, where the row is heavy, one piece of its columns.

struct Task {
    // The entries of the row of A.
    entries: Range,
    // No product of a whole row falls outside these; a piece leaves such products to others.
    columns: Range,
    // The row of C while counting; the task's first entry in C while filling.
    output: u32,
    // 0 for a whole row, else the number of the piece, from 1.
    piece: u32,
    // It stands for so many neighbouring rows, which have the same columns.
    rows: u32,
    // Until a piece is counted, it has an even share of its row's.
    products: u32,
    // The task's entries in C once they are counted, and until then its products.
    size: u32,
}

fn unpack_task(front: vec4<u32>, back: vec4<u32>) -> Task {
    return Task(Range(front.x, front.y), Range(front.z, front.w), back.x, back.y & 0xffffu, back.y >> 16u, back.z, back.w);
}

fn task_front(task: Task) -> vec4<u32> {
    return vec4(task.entries.start, task.entries.end, task.columns.start, task.columns.end);
}

fn task_back(task: Task) -> vec4<u32> {
    return vec4(task.output, task.piece | (task.rows << 16u), task.products, task.size);
}
