//! What the start of an edge list and the options settle for all its lines.

use std::ops::RangeInclusive;

use super::columns::{Places, column, name_both_ends, plain};
use super::header::{self, FirstLine};
use super::konect::Konect;
use crate::io::recognise::FORMATS;
use crate::io::text::{Dialect, Line, Preamble, number, quote, separator};
use crate::io::{ReadOptions, Reading};
use crate::{Error, Result};

pub(super) struct Layout {
    pub dialect: Dialect,
    pub first_line: FirstLine,
    /// Those of the header, if there is one.
    pub names: Vec<Vec<u8>>,
    pub places: Places,
    /// How many fields a line may have.
    pub count: RangeInclusive<usize>,
    /// The place of Gephi's column that says whether an edge is directed.
    pub direction: Option<usize>,
    pub konect: Option<Konect>,
    pub is_named: bool,
    /// Nothing says that the file is an edge list, but that it is in no other format.
    pub is_assumed: bool,
}

impl Layout {
    pub fn new(preamble: &Preamble, first: Line, options: &ReadOptions) -> Result<Self> {
        let (second, konect) = (preamble.second(), Konect::find(preamble));
        // A position counts empty fields too, which white space would not.
        let by_tabs = (options.columns.is_some() && first.text.contains(&b'\t')).then_some(b'\t');
        let separator = separator(first.text, second.map(|line| line.text))
            .or(by_tabs.filter(|_| konect.is_none()));
        let text = Dialect { separator, has_text: true };
        let (top, next) =
            (text.fields(first.text), text.fields(second.map_or(&[], |line| line.text)));
        let heads_columns = |line: Line| {
            name_both_ends(
                &Dialect { separator: self::separator(line.text, None), ..text }.fields(line.text),
            )
        };
        if options.format.is_none() && second.is_some_and(heads_columns) && !name_both_ends(&top) {
            let cause = format!(
                "{} is above a header: put a # before a title, or for an edge give --format edges",
                quote(first.text)
            );
            return Err(Error::at_line(first.number, cause));
        }
        let first_line = match FirstLine::of(&top, &next, options) {
            FirstLine::Either if options.format.is_some() => FirstLine::Edge,
            found => found,
        };
        let has_header = first_line == FirstLine::Header;
        let (edge_line, mut edge) =
            if has_header { (second, next) } else { (Some(first), top.clone()) };
        // A line of numbers may end in a comment.
        let bare =
            Dialect { separator, has_text: false }.fields(edge_line.map_or(&[], |line| line.text));
        let is_plain = bare.len() >= 2 && bare.iter().all(|field| number::is_number(field));
        if is_plain && (!has_header || bare.len() >= top.len()) {
            edge = bare;
        }
        let names = match has_header {
            true => top,
            false => header::in_comment(preamble, text, edge.len(), options).unwrap_or_default(),
        };
        let is_assumed = options.format.is_none()
            && options.columns.is_none()
            && konect.is_none()
            && !name_both_ends(&names);
        let fault = |cause: String| Error::at_line(first.number, with_formats(cause, is_assumed));
        if edge_line.is_none() && is_assumed {
            return Err(fault(format!("expected a matrix, found only {}", quote(first.text))));
        }

        // Among white space, a name of two words looks like two columns.
        let width = match (separator, edge_line) {
            (None, Some(_)) => edge.len(),
            _ => edge.len().max(names.len()),
        };
        let places = match &options.columns {
            Some(columns) => {
                let header = if names.is_empty() { &edge } else { &names };
                Places::stated(columns, header).map_err(fault)?
            }
            None if konect.is_some_and(|konect| konect.is_dynamic) => {
                return Err(fault(
                    "the edges of a dynamic KONECT network come and go: give --columns 1,2 for \
                     all that ever were, or --columns 1,2,3 to add up their events"
                        .into(),
                ));
            }
            None if !names.is_empty() => Places::by_name(&names, width).map_err(fault)?,
            None if konect.is_some() => Places::in_order(3),
            None if edge.get(2).is_some_and(|weight| weight.starts_with(b"{")) => {
                let cause = "the edge has a dictionary of attributes: in NetworkX, write with \
                             data=False or data=[\"weight\"]";
                return Err(Error::at_line(first.number, cause));
            }
            None if matches!(width, 2 | 3) => Places::in_order(width),
            None => {
                return Err(fault(format!(
                    "expected an edge, SOURCE TARGET or SOURCE TARGET WEIGHT, found {}: \
                     --columns chooses among more fields",
                    quote(first.text)
                )));
            }
        };
        let goes_by_name = match &options.columns {
            Some(columns) => Places::stated(columns, &[]).is_err(),
            None => name_both_ends(&names),
        };
        if goes_by_name && width != names.len() {
            return Err(fault(format!(
                "the header has {} names and the first edge {width} fields: name every column, \
                 or give their positions with --columns",
                names.len()
            )));
        }
        let count = match separator {
            _ if konect.is_some() && options.columns.is_none() && names.is_empty() => 2..=4,
            None if goes_by_name || options.columns.is_none() => width..=width,
            // What follows the last column in use may be text with spaces.
            None => places.needed()..=usize::MAX,
            Some(_) => places.needed()..=width.max(places.needed()),
        };

        // A name beside a number is more likely a slip than a name, unless a header is above it.
        let is_name = |&at: &usize| edge.get(at).is_some_and(|field| !number::has_value(field));
        let named_ends = [places.source, places.target].iter().filter(|at| is_name(at)).count();
        let is_named = options.names || named_ends == 2 || named_ends == 1 && has_header;
        let has_others = konect.is_none() && (0..width).any(|place| !places.contains(place));
        let direction =
            (0..names.len()).find(|&at| !places.contains(at) && plain(&names[at]) == "type");
        let dialect = Dialect { separator, has_text: is_named || has_others };
        Ok(Self {
            dialect,
            first_line,
            names,
            places,
            count,
            direction,
            konect,
            is_named,
            is_assumed,
        })
    }

    /// Records the columns. `has_weights` is whether any line had one.
    pub fn describe(&self, has_weights: bool, reading: &mut Reading) {
        let places = Places { weight: self.places.weight.filter(|_| has_weights), ..self.places };
        let others =
            (0..self.names.len()).filter(|&at| !places.contains(at) && Some(at) != self.direction);
        reading.columns = Some(places.to_columns(&self.names));
        reading.ignored_columns = others.map(|at| column(&self.names, at).to_string()).collect();
        reading.has_header = !self.names.is_empty() || self.konect.is_some();
        reading.is_bipartite = self.konect.is_some_and(|konect| konect.is_bipartite);
    }
}

/// A fault of a line's form, with the list of formats if the file may be in none of them.
pub(super) fn with_formats(cause: String, is_assumed: bool) -> String {
    if is_assumed { format!("{cause}. {FORMATS}") } else { cause }
}
