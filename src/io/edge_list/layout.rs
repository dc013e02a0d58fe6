//! What the start of an edge list and the options settle for all its lines.

use std::ops::RangeInclusive;

use super::columns::{Places, column};
use super::comments;
use super::header::FirstLine;
use super::konect::Konect;
use super::opening::Opening;
use super::vocabulary::{mentions, name_both_ends, plain};
use crate::io::recognise::FORMATS;
use crate::io::text::{Cause, Dialect, Line, Preamble, number, quote};
use crate::io::{ReadOptions, Reading};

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
    /// A header says that every edge goes both ways.
    pub is_undirected: bool,
    /// So does a comment, but an edge and its weight may be listed both ways already.
    pub may_lack_reverses: bool,
    pub konect: Option<Konect>,
    pub is_named: bool,
    /// Nothing says that the file is an edge list, but that it is in no other format.
    pub is_assumed: bool,
}

impl Layout {
    /// An error is a fault of the first line.
    pub fn new(
        preamble: &Preamble,
        first: Line,
        options: &ReadOptions,
        is_mask: bool,
    ) -> Result<Self, Cause> {
        let (opening, konect) = (Opening::new(preamble, first, options)?, Konect::find(preamble));
        let is_assumed = options.format.is_none()
            && options.columns.is_none()
            && konect.is_none()
            && !name_both_ends(&opening.names);
        let (places, count) = choose_columns(&opening, first, konect, options, is_mask)
            .map_err(|cause| with_formats(cause, is_assumed))?;
        let (width, Opening { separator, first_line, names, edge }) = (opening.width(), opening);
        if edge.is_empty() && is_assumed {
            return Err(with_formats(
                format!("expected a matrix, found only {}", quote(first.text)),
                true,
            ));
        }

        // A name beside a number is more likely a slip than a name, unless a header is above it.
        let is_name = |&at: &usize| edge.get(at).is_some_and(|field| !number::has_value(field));
        let named_ends = [places.source, places.target].iter().filter(|at| is_name(at)).count();
        let is_named = options.names
            || edge.is_empty()
            || named_ends == 2
            || named_ends == 1 && first_line.is_header();
        let has_others = konect.is_none() && (0..width).any(|place| !places.contains(place));
        let direction =
            (0..names.len()).find(|&at| !places.contains(at) && plain(&names[at]) == "type");
        let is_called_undirected =
            konect.is_none() && direction.is_none() && comments::say_undirected(preamble);
        // With no weights, an edge that is listed both ways does not count twice.
        let is_undirected = konect.is_some_and(|konect| konect.is_undirected)
            || is_called_undirected && places.weight.is_none();
        let dialect = Dialect { separator, has_text: is_named || has_others };
        Ok(Self {
            dialect,
            first_line,
            names,
            places,
            count,
            direction,
            is_undirected,
            may_lack_reverses: is_called_undirected && !is_undirected,
            konect,
            is_named,
            is_assumed,
        })
    }

    /// Whether the header speaks of a matrix's rows, and not of a graph's vertices.
    pub fn is_of_matrix(&self) -> bool {
        let source = self.names.get(self.places.source);
        !self.is_named && source.is_some_and(|name| mentions("row", name))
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

/// The places of the fields to use, and how many fields a line may have.
fn choose_columns(
    opening: &Opening,
    first: Line,
    konect: Option<Konect>,
    options: &ReadOptions,
    is_mask: bool,
) -> Result<(Places, RangeInclusive<usize>), Cause> {
    let (Opening { names, edge, .. }, width) = (opening, opening.width());
    let places = match &options.columns {
        Some(columns) => Places::stated(columns, if names.is_empty() { edge } else { names })?,
        None if konect.is_some_and(|konect| konect.is_dynamic) => {
            return Err(
                "the edges of a dynamic KONECT network come and go: give --columns 1,2 for \
                        all that ever were, or --columns 1,2,3 to add up their events"
                    .into(),
            );
        }
        None if !names.is_empty() => {
            Places::by_name(names, width)?.mind_quantities(names, edge, is_mask)?
        }
        None if konect.is_some() => return Ok((Places::in_order(3), 2..=4)),
        None if edge.get(2).is_some_and(|weight| weight.starts_with(b"{")) => {
            return Err("the edge has a dictionary of attributes: in NetworkX, write with \
                        data=False or data=[\"weight\"]"
                .into());
        }
        None if matches!(width, 2 | 3) => Places::in_order(width),
        None => {
            return Err(format!(
                "expected an edge, SOURCE TARGET or SOURCE TARGET WEIGHT, found {}: --columns \
                 chooses among more fields",
                quote(first.text)
            ));
        }
    };
    let goes_by_name = match &options.columns {
        Some(columns) => Places::stated(columns, &[]).is_err(),
        None => name_both_ends(names),
    };
    if goes_by_name && width != names.len() {
        return Err(format!(
            "the header has {} names and the first edge {width} fields: name every column, or \
             give their positions with --columns",
            names.len()
        ));
    }
    let all = width.max(places.needed());
    let count = match opening.separator {
        Some(_) => places.needed()..=all,
        None if goes_by_name || options.columns.is_none() => all..=all,
        // What follows the last column in use may be text with spaces.
        None => places.needed()..=usize::MAX,
    };
    Ok((places, count))
}

/// A fault of a line's form, with the list of formats if the file may be in none of them.
pub(super) fn with_formats(cause: String, is_assumed: bool) -> String {
    if is_assumed { format!("{cause}. {FORMATS}") } else { cause }
}
