//! Turns the lines of one chunk into entries.

use super::LAST_VERTEX;
use super::columns::Places;
use super::dictionary::Dictionary;
use super::layout::{Layout, with_formats};
use crate::Scalar;
use crate::io::text::{Cause, Record, data, number, quote};
use crate::io::values::Values;
use crate::matrix::Triplet;

/// How every line of a file is read.
pub(super) struct Rules<'a> {
    pub layout: &'a Layout,
    pub base: u32,
    pub values: Values,
    /// The user said that the vertices are names.
    pub are_names_stated: bool,
}

/// The edges of a chunk. Named vertices have the numbers of its own dictionary.
pub(super) struct Edges<T> {
    pub entries: Vec<Triplet<T>>,
    pub dictionary: Dictionary,
    pub tally: Tally,
}

/// Counts of lines.
#[derive(Default)]
pub(super) struct Tally {
    pub edges: u64,
    pub weighted: u64,
    pub undirected: u64,
    /// Those with a vertex that is no number.
    pub named: u64,
}

impl std::ops::AddAssign for Tally {
    fn add_assign(&mut self, other: Self) {
        self.edges += other.edges;
        self.weighted += other.weighted;
        self.undirected += other.undirected;
        self.named += other.named;
    }
}

impl Rules<'_> {
    #[inline]
    pub fn push<T: Scalar>(&self, edges: &mut Edges<T>, record: Record) -> Result<(), Cause> {
        let (layout, fields) = (self.layout, record.fields);
        let Places { source, target, weight } = layout.places;
        if record.is_marked && self.is_comment(&record)? {
            return Ok(());
        } else if !layout.count.contains(&fields.len()) {
            return Err(self.miscounted(&record));
        }
        let ends = [fields[source], fields[target]];
        let (source, target) = if layout.is_named {
            if layout.names.iter().eq(fields) {
                return Err("the header comes again: remove it here".into());
            }
            edges.tally.named += u64::from(!ends.into_iter().all(number::has_value));
            (edges.dictionary.number(ends[0])?, edges.dictionary.number(ends[1])?)
        } else {
            (self.vertex(ends[0])?, self.vertex(ends[1])?)
        };
        let weight = weight.and_then(|place| fields.get(place));
        let value = weight.map_or(Ok(T::ONE), |field| self.values.parse(field))?;
        let direction = layout.direction.and_then(|place| fields.get(place));
        let is_undirected = layout.is_undirected
            || direction.is_some_and(|field| field.eq_ignore_ascii_case(b"undirected"));
        edges.entries.push((source, target, value));
        if is_undirected && source != target {
            edges.entries.push((target, source, value));
        }
        edges.tally.edges += 1;
        edges.tally.weighted += u64::from(weight.is_some());
        edges.tally.undirected += u64::from(is_undirected);
        Ok(())
    }

    #[inline]
    fn vertex(&self, field: &[u8]) -> Result<u32, Cause> {
        match number::index("vertex", field, self.base..=LAST_VERTEX + self.base) {
            Ok(vertex) => Ok(vertex - self.base),
            Err(cause) => Err(self.bad_vertex(field, cause)),
        }
    }

    #[cold]
    fn bad_vertex(&self, field: &[u8], cause: Cause) -> Cause {
        match number::whole(field) {
            Some(0) => format!("{cause}: if the vertices count from 0, give --index-base 0"),
            _ if field.is_empty() => cause,
            _ => with_formats(
                format!("{cause}: if the vertices are names, give --names"),
                self.layout.is_assumed,
            ),
        }
    }

    /// Whether a line that starts like `#word` is a comment, and not an edge.
    #[cold]
    fn is_comment(&self, record: &Record) -> Result<bool, Cause> {
        let layout = self.layout;
        let starts_with_vertex = layout.places.source.min(layout.places.target) == 0;
        let starts_with_name = layout.is_named && starts_with_vertex;
        if !starts_with_name && layout.places.contains(0) {
            Ok(data(record.line).is_empty())
        } else if !layout.count.contains(&record.fields.len()) {
            Ok(true)
        } else if starts_with_name && self.are_names_stated {
            Ok(false)
        } else {
            Err(format!(
                "{} may be a comment or an edge: for a comment put a space after its first \
                 character, and for an edge {}",
                quote(record.line),
                if starts_with_name { "give --names" } else { "put its first field in quotes" }
            ))
        }
    }

    #[cold]
    fn miscounted(&self, record: &Record) -> Cause {
        let count = &self.layout.count;
        let expected = record.fields.len().clamp(*count.start(), *count.end());
        let line = quote(record.line);
        let cause =
            format!("expected {expected} fields, separated as in the first line, found {line}");
        with_formats(cause, self.layout.is_assumed)
    }
}
