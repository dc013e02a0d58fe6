// The columns that the products of every `stride`th of these entries of A can fall in. With no
// products, it starts at NONE and ends at 0.
fn span_of(entries: Range, stride: u32) -> Range {
    var span = Range(NONE, 0u);
    for (var entry = entries.start; entry < entries.end; entry += stride) {
        let used = b_row(a_column(entry));
        if used.start < used.end {
            span = Range(min(span.start, b_column(used.start)), max(span.end, b_column(used.end - 1u) + 1u));
        }
    }
    return span;
}
