//! Edge lists: a line for each edge, with its source, its target and perhaps its weight.

mod columns;
mod comments;
mod dictionary;
mod doubts;
mod edges;
mod header;
mod konect;
mod layout;
mod mirror;
mod opening;
mod shared;
mod vocabulary;

pub(super) use dictionary::Dictionary;
use doubts::Evidence;
use edges::{Edges, Rules, Tally};
use layout::Layout;
pub(super) use shared::reconcile;

use super::Labels;
use super::listing::Listing;
use super::operands::Task;
use super::shapes::Extent;
use super::text::{Chunk, Line, Lines, Preamble, parse_records};
use super::values::Values;
use crate::allocate::try_with_capacity;
use crate::{Error, Result, Scalar};

/// The last row of the largest matrix.
const LAST_VERTEX: u32 = u32::MAX - 2;

/// The result has the size of this file alone and no names yet, until [`reconcile`].
pub(super) fn read<T: Scalar>(
    preamble: &Preamble,
    first: Line,
    lines: &mut Lines,
    task: &mut Task,
) -> Result<Listing<T>> {
    let (options, fault) = (task.options, |cause| Error::at_line(first.number, cause));
    let layout = &Layout::new(preamble, first, options, task.is_mask).map_err(fault)?;
    match layout.first_line {
        line if line.is_header() => preamble.rewind_past(first, lines),
        // What looked like a comment may be an edge from a vertex such as `#rust`.
        _ if layout.is_named && layout.names.is_empty() => {
            preamble.rewind_to(preamble.comments().next().unwrap_or(first), lines)
        }
        _ => preamble.rewind_to(first, lines),
    }
    task.stated_base = task.stated_base.or(layout.konect.map(|_| 1));
    let (base, values) = (task.stated_base.unwrap_or(0), task.expect(Values::Undeclared));
    let rules = Rules { layout, base, values, are_names_stated: options.names };

    let may_mirror = layout.direction.is_some() || layout.is_undirected;
    let start = |chunk: &Chunk| {
        let entries = try_with_capacity(chunk.line_count() << usize::from(may_mirror))?;
        Ok(Edges::<T> { entries, dictionary: Dictionary::default(), tally: Tally::default() })
    };
    let (mut batches, mut total) = (Vec::new(), Tally::default());
    let (mut rows, mut cols) = layout.konect.map_or((0, 0), |konect| konect.shape);
    let mut lowest = u32::MAX;
    let accept = |Edges { mut entries, dictionary, tally }: Edges<T>| {
        if layout.is_named {
            let number = |name: String| task.dictionary.number(name.as_bytes());
            let numbers: Result<Vec<_>, _> =
                dictionary.into_names().into_iter().map(number).collect();
            let numbers = numbers.map_err(Error::InvalidMatrix)?;
            for (source, target, _) in &mut entries {
                (*source, *target) = (numbers[*source as usize], numbers[*target as usize]);
            }
        }
        for &(source, target, _) in &entries {
            (rows, cols) = (rows.max(source + 1), cols.max(target + 1));
            lowest = lowest.min(source.min(target));
        }
        entries.shrink_to_fit();
        batches.push(entries);
        total += tally;
        Ok(())
    };
    parse_records(lines, layout.dialect, start, |edges, record| rules.push(edges, record), accept)?;
    Evidence { layout, batches: &batches, tally: &total, dictionary: task.dictionary, base }
        .check(preamble, first, options)
        .map_err(fault)?;
    let mut is_mirrored = total.undirected > 0;
    if layout.may_lack_reverses {
        let reverses = mirror::missing_reverses(&batches)?;
        is_mirrored = !reverses.is_empty();
        (rows, cols) = (rows.max(cols), rows.max(cols));
        batches.push(reverses);
    }

    let (reading, is_matrix) = (&mut task.reading, layout.is_of_matrix());
    let shows_width = layout.konect.is_some() || !is_matrix && !layout.is_named && cols >= rows;
    let own = (rows as usize, cols as usize);
    layout.describe(total.weighted > 0, reading);
    if total.weighted == 0 {
        reading.values = Values::Absent;
    }
    if !reading.is_bipartite {
        (rows, cols) = (rows.max(cols), rows.max(cols));
    }
    reading.is_mirrored = is_mirrored;
    reading.extent = Extent {
        own,
        is_matrix,
        width_alone: shows_width.then_some(cols as usize),
        is_base_assumed: task.stated_base.is_none() && lowest > 0 && total.edges > 0,
        ..Extent::default()
    };
    reading.own_width = cols as usize;
    let has_names = layout.is_named && total.edges > 0;
    reading.labels = if has_names { Labels::Names([].into()) } else { Labels::Numbers(base) };
    Ok(Listing { rows: rows as usize, cols: cols as usize, batches })
}
