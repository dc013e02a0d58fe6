//! The separator, the header and the first edge of an edge list.

use super::comments;
use super::header::FirstLine;
use super::vocabulary::name_both_ends;
use crate::io::ReadOptions;
use crate::io::text::{
    Cause, Dialect, Line, Preamble, is_numbered_header, number, quote, separator,
};

pub(super) struct Opening {
    /// `None` is any run of white space.
    pub separator: Option<u8>,
    pub first_line: FirstLine,
    /// Those of the header, if there is one.
    pub names: Vec<Vec<u8>>,
    /// The fields of the first edge, which are none if the file is only a header.
    pub edge: Vec<Vec<u8>>,
}

impl Opening {
    pub fn new(preamble: &Preamble, first: Line, options: &ReadOptions) -> Result<Self, Cause> {
        if options.format.is_none() && comments::are_of_adjacency_list(preamble) {
            return Err(
                "the comments are those of NetworkX's adjacency lists, which are not read: \
                        save the graph with write_edgelist, or for edges give --format edges"
                    .into(),
            );
        }
        let second = preamble.second().map(|line| line.text);
        let is_header = |line: &[u8]| {
            name_both_ends(
                &Dialect { separator: separator(line, None), has_text: true }.fields(line),
            )
        };
        if options.format.is_none() && second.is_some_and(is_header) && !is_header(first.text) {
            return Err(format!(
                "{} is above a header: put a # before a title, or for an edge give --format edges",
                quote(first.text)
            ));
        }
        // A position counts empty fields too, which white space would not.
        let is_tabbed = first.text.contains(&b'\t') && !first.text.contains(&b' ');
        let by_tabs = (options.columns.is_some() && is_tabbed).then_some(b'\t');
        let separator = separator(first.text, second).or(by_tabs);
        let text = Dialect { separator, has_text: true };
        let (top, next) = (text.fields(first.text), text.fields(second.unwrap_or_default()));
        let first_line = FirstLine::of(&top, &next, options);
        if options.format.is_none()
            && separator.is_some()
            && is_numbered_header(&top)
            && next.iter().any(|field| field.contains(&b'.') && number::is_number(field))
        {
            return Err(format!(
                "{} may be the header that pandas gives unnamed columns: if so put a # before it, \
                 and for an edge give --format edges. For dense rows give --format table",
                quote(first.text)
            ));
        }
        let (header, line, mut edge) = match first_line.is_header() {
            true => (Some(top), second.unwrap_or_default(), next),
            false => (None, first.text, top),
        };
        // A line of numbers may end in a comment.
        let bare = Dialect { separator, has_text: false }.fields(line);
        let least = header.as_ref().map_or(2, Vec::len);
        if bare.len() >= least && bare.iter().all(|field| number::is_number(field)) {
            edge = bare;
        }
        let names = header.or_else(|| comments::header(preamble, edge.len(), options));
        Ok(Self { separator, first_line, names: names.unwrap_or_default(), edge })
    }

    /// The number of columns.
    pub fn width(&self) -> usize {
        match self.separator {
            // Among white space, a name of two words looks like two columns.
            None if !self.edge.is_empty() => self.edge.len(),
            _ => self.edge.len().max(self.names.len()),
        }
    }
}
