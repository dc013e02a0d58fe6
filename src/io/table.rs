//! Tables: a line of numbers for each row of a dense matrix.

use super::operands::Task;
use super::text::{
    Chunk, Dialect, Line, Lines, Preamble, Record, is_index_header, is_numbered_header, number,
    parse_records, quote, separator,
};
use super::values::Values;
use crate::allocate::try_with_capacity;
use crate::{Dense, Error, Result, Scalar};

pub(super) fn read<T: Scalar>(
    preamble: &Preamble,
    first: Line,
    lines: &mut Lines,
    task: &mut Task,
) -> Result<Dense<T>> {
    let separator = separator(first.text, preamble.second().map(|line| line.text));
    let names = Dialect { separator, has_text: true }.fields(first.text);
    let has_index = is_index_header(&names);
    let has_header = has_index || !names.iter().any(|name| number::is_number(name));
    let dialect = Dialect { separator, has_text: has_index };
    let is_floats =
        |line: Line| dialect.fields(line.text).iter().all(|field| field.contains(&b'.'));
    if is_numbered_header(&names)
        && !first.text.contains(&b' ')
        && preamble.second().is_some_and(is_floats)
    {
        let cause = format!(
            "{} may be the header that pandas gives unnamed columns: if so put a # before it or \
             save with header=False, and for a row write its 0 as 0.0",
            quote(first.text)
        );
        return Err(Error::at_line(first.number, cause));
    }
    let count = if has_header {
        let second = preamble.second().ok_or_else(|| {
            let found = quote(first.text);
            Error::at_line(first.number, format!("expected rows of numbers, found only {found}"))
        })?;
        preamble.rewind_past(first, lines);
        // Among white space, a name of two words looks like two columns.
        let found = dialect.fields(second.text).len();
        if separator.is_some() { names.len() } else { names.len().min(found) }
    } else {
        preamble.rewind_to(first, lines);
        dialect.fields(first.text).len()
    };
    task.reading.has_header = has_header;
    task.reading.ignored_columns.extend(has_index.then(|| "the unnamed first column".into()));

    let (values, skipped) = (task.expect(Values::Undeclared), usize::from(has_index));
    // Every value takes at least two bytes, whatever the first line promises.
    let start = |chunk: &Chunk| {
        try_with_capacity(chunk.line_count().saturating_mul(count).min(chunk.text.len() / 2 + 1))
    };
    let visit = |cells: &mut Vec<T>, Record { line, fields, .. }: Record| {
        if fields.len() != count {
            let (found, line) = (fields.len(), quote(line));
            return Err(format!(
                "expected {count} fields as in the first line, found {found} in {line}"
            ));
        }
        fields[skipped..].iter().try_for_each(|field| values.parse(field).map(|x| cells.push(x)))
    };
    let mut batches = Vec::new();
    parse_records(lines, dialect, start, visit, |cells| {
        batches.push(cells);
        Ok(())
    })?;
    let mut cells = try_with_capacity(batches.iter().map(Vec::len).sum())?;
    batches.into_iter().for_each(|batch| cells.extend(batch));
    let cols = count.saturating_sub(skipped);
    Dense::new(cells.len().checked_div(cols).unwrap_or(0), cols, cells)
}
