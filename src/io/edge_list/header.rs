//! Whether an edge list starts with the names of its columns.

use super::columns::{Places, name_both_ends, plain};
use crate::io::text::{Dialect, Preamble, is_index_header, number};
use crate::io::{Column, ReadOptions};

/// What the first line with data is.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum FirstLine {
    Header,
    Edge,
    /// It is text over more text. It is an edge if one of its vertices comes again.
    Either,
}

impl FirstLine {
    pub fn of(first: &[Vec<u8>], second: &[Vec<u8>], options: &ReadOptions) -> Self {
        let stated = options.columns.as_ref().map(|columns| Places::stated(columns, &[]));
        let Places { source, target, weight } = match stated {
            Some(Ok(places)) => places,
            _ => Places::in_order(first.len()),
        };
        let is_number = |line: &[Vec<u8>], at: usize| {
            line.get(at).is_some_and(|f: &Vec<u8>| number::has_value(f))
        };
        let starts_as_number = |at: usize| {
            is_number(first, at)
                || first.get(at).is_some_and(|f| f.first().is_some_and(u8::is_ascii_digit))
        };
        let heads_numbers = |at: usize| {
            at != source
                && at != target
                && !first[at].is_empty()
                && !is_number(first, at)
                && is_number(second, at)
        };
        if name_both_ends(first)
            || first.len() > 2 && is_index_header(first)
            || has_stated_names(first, options)
        {
            Self::Header
        } else if starts_as_number(source) || starts_as_number(target) {
            Self::Edge
        } else if !options.names && is_number(second, source) && is_number(second, target) {
            Self::Header
        } else if weight.is_some_and(|weight| is_number(first, weight)) {
            Self::Edge
        } else if (0..first.len()).any(heads_numbers) || weight.is_some() {
            Self::Header
        } else {
            Self::Either
        }
    }
}

/// The names in the last comment, if that is a header as `numpy.savetxt` writes one, over `count`
/// fields.
pub(super) fn in_comment(
    preamble: &Preamble,
    dialect: Dialect,
    count: usize,
    options: &ReadOptions,
) -> Option<Vec<Vec<u8>>> {
    let remark = preamble.comments().last()?.remark();
    let names = [dialect, Dialect { separator: None, ..dialect }].map(|each| each.fields(remark));
    let names = names.into_iter().find(|names| names.len() == count)?;
    if options.columns.is_some() {
        return has_stated_names(&names, options).then_some(names);
    }
    let places = Places::by_name(&names, count).ok().filter(|_| name_both_ends(&names))?;
    // With no header a third column is the weight, and a comment changes that only for a time.
    let is_time =
        |name: &str| name.contains("time") || matches!(name, "date" | "t" | "ts" | "unixts");
    let keeps_weight = count == 3 && places == Places::in_order(2) && !is_time(&plain(&names[2]));
    (!keeps_weight).then_some(names)
}

/// Whether the user chose a column by a name, and these fields have all such names.
fn has_stated_names(names: &[Vec<u8>], options: &ReadOptions) -> bool {
    options.columns.as_ref().is_some_and(|columns| {
        let mut all = [&columns.source, &columns.target].into_iter().chain(&columns.weight);
        all.any(|column| matches!(column, Column::Name(_)))
            && Places::stated(columns, names).is_ok()
    })
}
