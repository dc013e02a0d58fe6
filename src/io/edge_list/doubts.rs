//! Refuses a first line that only the rest of the file shows may be no edge.

use super::dictionary::Dictionary;
use super::edges::Tally;
use super::header::FirstLine;
use super::layout::{Layout, with_formats};
use super::vocabulary::is_heading;
use crate::io::ReadOptions;
use crate::io::text::{Cause, Line, Preamble, number, quote};
use crate::matrix::Batches;

/// The edges that were read, with vertices that count from `base`.
pub(super) struct Evidence<'a, T> {
    pub layout: &'a Layout,
    pub batches: &'a Batches<T>,
    pub tally: &'a Tally,
    pub dictionary: &'a Dictionary,
    pub base: u32,
}

impl<T> Evidence<'_, T> {
    pub fn check(
        &self,
        preamble: &Preamble,
        first: Line,
        options: &ReadOptions,
    ) -> Result<(), Cause> {
        let (layout, line) = (self.layout, quote(first.text));
        let fields = layout.dialect.fields(first.text);
        let ends = || {
            [layout.places.source, layout.places.target].into_iter().flat_map(|at| fields.get(at))
        };
        // A `#` comment, a header and a separator are all unknown to the formats that start with sizes.
        let is_bare = layout.is_assumed
            && layout.first_line == FirstLine::Edge
            && layout.dialect.separator.is_none()
            && !layout.is_named
            && !preamble.comments().any(|line| line.text.trim_ascii().starts_with(b"#"));
        let cause = if layout.is_named
            && !options.names
            && self.tally.named == 1
            && self.tally.edges > 1
        {
            "the first edge has a name, and all the others numbers: if every vertex is a name, give \
             --names"
                .into()
        } else if layout.first_line == FirstLine::Either
            && (!self.first_edge_touches_another() || ends().any(|end| is_heading(end)))
        {
            let remedy = match options.format {
                Some(_) => "put a header above it",
                None => "give --format edges",
            };
            format!(
                "{line} may be a header or an edge: for a header give its names with --columns \
                 SOURCE,TARGET, and for an edge {remedy}"
            )
        } else if layout.first_line == FirstLine::Letters
            && ends().any(|end| self.dictionary.contains(end))
        {
            format!(
                "{line} may be a header or an edge: for a header give --columns u,v, and for an \
                 edge --format edges --columns 1,2"
            )
        } else if layout.is_assumed && !layout.is_named && self.could_be_square_table(&fields) {
            format!(
                "{line} starts a square of floats: give --format table for a dense matrix, or \
                 --format edges"
            )
        } else if is_bare && self.could_be_sizes(&fields) {
            format!(
                "{line} may be sizes, such as the numbers of vertices and edges: if it is an edge, \
                 give --format edges"
            )
        } else {
            return Ok(());
        };
        Err(with_formats(cause, layout.is_assumed))
    }

    fn first_edge_touches_another(&self) -> bool {
        let mut edges = self.batches.iter().flatten().map(|edge| [edge.0, edge.1]);
        edges.next().is_some_and(|first| edges.flatten().any(|vertex| first.contains(&vertex)))
    }

    /// Whether there are as many lines as fields, and even the vertices are written as floats.
    fn could_be_square_table(&self, fields: &[Vec<u8>]) -> bool {
        self.tally.edges == fields.len() as u64 && fields.iter().all(|field| field.contains(&b'.'))
    }

    /// Whether some fields describe the other lines as the first line of Matrix Market or METIS would.
    fn could_be_sizes(&self, fields: &[Vec<u8>]) -> bool {
        let count = i128::from(self.tally.edges) - 1;
        let written = |vertex: u32| i128::from(vertex + self.base);
        let others = || self.batches.iter().flatten().skip(1).map(|e| (written(e.0), written(e.1)));
        let all_within =
            |rows, cols| others().all(|(i, j)| (1..=rows).contains(&i) && (1..=cols).contains(&j));
        match fields.iter().map(|field| number::whole(field)).collect::<Vec<_>>()[..] {
            [Some(rows), Some(cols), Some(entries)] => {
                // The file may have lost its end as well as its banner.
                let is_cut = count > 0 && (count..=rows.saturating_mul(cols)).contains(&entries);
                let is_cubic_graph =
                    count > 0 && rows == count && cols.saturating_mul(2) == 3 * count;
                (entries == count || is_cut || is_cubic_graph) && all_within(rows, cols)
            }
            [Some(size), Some(entries)] => {
                entries == count && count > 1 && others().all(|(i, _)| i <= size)
            }
            _ => false,
        }
    }
}
