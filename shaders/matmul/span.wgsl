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

// The same for all the entries. Every lane must call it.
fn workgroup_span(entries: Range) -> Range {
    let span = span_of(Range(entries.start + lane, entries.end), LANES);
    return Range(~as_uniform(workgroup_max(~span.start)), as_uniform(workgroup_max(span.end)));
}
