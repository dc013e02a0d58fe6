//! Whether an edge list starts with the names of its columns.

use super::columns::Places;
use super::vocabulary::name_both_ends;
use crate::io::text::{is_index_header, number};
use crate::io::{Column, ReadOptions};

/// What the first line with data is.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum FirstLine {
    Header,
    Edge,
    /// It is text over more text. It is an edge if one of its vertices comes again.
    Either,
    /// It is `u v` over more text. It is a header unless one of those letters is a vertex.
    Letters,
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
        let is_over_numbers =
            !options.names && is_number(second, source) && is_number(second, target);
        if first.len() > 2 && is_index_header(first) || has_stated_names(first, options) {
            Self::Header
        } else if name_both_ends(first) {
            let is_letter = |at: usize| first.get(at).is_some_and(|field| field.len() == 1);
            let may_be_edge = is_letter(source)
                && is_letter(target)
                && !is_over_numbers
                && !(0..first.len()).any(heads_numbers);
            match may_be_edge {
                true if options.format.is_some() && stated.is_some() => Self::Either,
                true => Self::Letters,
                false => Self::Header,
            }
        } else if starts_as_number(source) || starts_as_number(target) {
            Self::Edge
        } else if is_over_numbers {
            Self::Header
        } else if weight.is_some_and(|weight| is_number(first, weight)) {
            Self::Edge
        } else if (0..first.len()).any(heads_numbers) || weight.is_some() {
            Self::Header
        } else if options.format.is_some() {
            Self::Edge
        } else {
            Self::Either
        }
    }

    pub fn is_header(self) -> bool {
        matches!(self, Self::Header | Self::Letters)
    }
}

/// Whether the user chose a column by a name, and these fields have all such names.
pub(super) fn has_stated_names(names: &[Vec<u8>], options: &ReadOptions) -> bool {
    options.columns.as_ref().is_some_and(|columns| {
        let mut all = [&columns.source, &columns.target].into_iter().chain(&columns.weight);
        all.any(|column| matches!(column, Column::Name(_)))
            && Places::stated(columns, names).is_ok()
    })
}
