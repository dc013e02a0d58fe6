//! Edge lists: a line for each edge, with its source, its target and perhaps its weight.

mod columns;

use super::AnyMatrix;
use super::any::Listing;
use super::text::{Cause, Chunk, Lines, SEPARATORS, number, parse_chunks, quote};
use crate::allocate::try_with_capacity;
use crate::matrix::{Batches, Triplet};
use crate::{Error, Result, Scalar};
use columns::Columns;

/// The last row of the largest matrix.
const LAST_VERTEX: u32 = u32::MAX - 2;

/// How a file starts. A line comes with its number.
pub(super) struct Preamble {
    pub header: Option<(u64, Vec<u8>)>,
    /// There is a `#` comment, which Matrix Market does not have.
    pub hash_comment: bool,
    /// The first edge.
    pub first: (u64, Vec<u8>),
}

/// What the first edge settles for all the others.
struct Layout {
    /// `None` is white space.
    separator: Option<u8>,
    columns: Columns,
    /// The first line's numbers, if nothing shows that they are an edge and not a matrix's sizes.
    sizes: Option<Vec<i64>>,
}

/// Whether a line names columns. One with a number among its vertices is an edge, if a bad one.
pub(super) fn is_header(line: &[u8]) -> bool {
    !line[0].is_ascii_digit() && !fields(line, separator(line)).take(2).any(number::is_number)
}

pub(super) fn read<T: Scalar>(preamble: &Preamble, lines: &mut Lines) -> Result<AnyMatrix<T>> {
    let layout = Layout::new(preamble)?;
    let (mut batches, mut size) = (Vec::new(), 0);
    let accept = |_: &Chunk, edges: Result<Vec<Triplet<T>>>| {
        let edges = edges?;
        size = edges.iter().fold(size, |size, edge| size.max(edge.0.max(edge.1) as usize + 1));
        batches.push(edges);
        Ok(())
    };
    parse_chunks(lines, |chunk| layout.parse(chunk), accept)?;
    layout
        .refuse_sizes(&batches)
        .map_err(|cause| Error::Parse { line: preamble.first.0, cause })?;
    let logical = layout.columns.weight.is_none();
    Listing { rows: size, cols: size, batches, logical, origin: 0 }.assemble()
}

impl Layout {
    fn new(Preamble { header, hash_comment, first: (line, edge) }: &Preamble) -> Result<Self> {
        let fault = |cause: &str| Error::Parse { line: *line, cause: cause.into() };
        let separator = separator(edge);
        let first: Vec<_> = fields(edge, separator).collect();
        let names: Vec<_> = header.iter().flat_map(|(_, text)| fields(text, separator)).collect();
        // Among white space, a name of two words looks like two columns.
        let aligned = separator.is_some() || [first.len(), 3].contains(&names.len());
        if let Some(columns) = Columns::by_name(&names).filter(|_| aligned) {
            return Ok(Self { separator, columns, sizes: None });
        }
        if is_header(edge) {
            return Err(fault(&format!(
                "expected a Matrix Market banner, a LIBSVM row or an edge, found {}: vertices \
                 must be numbers, and any text but one header line needs a # before it",
                quote(edge)
            )));
        } else if first.get(2).is_some_and(|weight| weight.starts_with(b"{")) {
            return Err(fault(
                "the edge has a dictionary of attributes: in NetworkX, write with data=False or \
                 data=[\"weight\"]",
            ));
        }
        let columns = Columns::in_order(first.len()).ok_or_else(|| {
            fault(&format!(
                "expected a Matrix Market banner, a LIBSVM row or an edge (SOURCE TARGET, or \
                 SOURCE TARGET WEIGHT with no decimal comma), found {}",
                quote(edge)
            ))
        })?;
        if let Some(&(line, _)) = header.as_ref() {
            columns::check_order(&names, first.len())
                .map_err(|cause| Error::Parse { line, cause })?;
        }
        let bare = header.is_none() && !hash_comment && separator.is_none();
        let sizes = first.iter().map(|field| number::whole(field).filter(|_| bare)).collect();
        Ok(Self { separator, columns, sizes })
    }

    fn parse<T: Scalar>(&self, chunk: &Chunk) -> Result<Vec<Triplet<T>>> {
        let mut edges = try_with_capacity(chunk.line_count())?;
        chunk.for_each_line(|line| self.edge(line).map(|edge| edges.push(edge)))?;
        edges.shrink_to_fit();
        Ok(edges)
    }

    fn edge<T: Scalar>(&self, line: &[u8]) -> Result<Triplet<T>, Cause> {
        let Columns { source, target, weight, ref count } = self.columns;
        let (mut picked, mut found) = ([&[][..]; 3], 0);
        for field in fields(line, self.separator) {
            let role =
                [Some(source), Some(target), weight].iter().position(|&at| at == Some(found));
            if let Some(role) = role {
                picked[role] = field;
            }
            found += 1;
        }
        if !count.contains(&found) {
            return Err(format!(
                "expected {} fields, separated as in the first edge, found {}{}",
                count.end(),
                quote(line),
                self.sizes.as_ref().map_or("", |_| "; a Matrix Market file needs its banner")
            ));
        }
        let vertex = |field| number::index("vertex", field, LAST_VERTEX);
        let (source, target) = (vertex(picked[0])?, vertex(picked[1])?);
        Ok((source, target, if weight.is_some() { number::parse(picked[2])? } else { T::ONE }))
    }

    /// Refuses a first edge that describes the others as a line of sizes would.
    fn refuse_sizes<T>(&self, batches: &Batches<T>) -> Result<(), Cause> {
        let count = batches.iter().map(Vec::len).sum::<usize>() as i64 - 1;
        let mut others =
            batches.iter().flatten().skip(1).map(|edge| (edge.0.into(), edge.1.into()));
        let meaning = match self.sizes.as_deref() {
            // The file may have lost its end as well as its banner.
            Some(&[rows, cols, entries])
                if (entries == count
                    || count > 0 && (count..=rows.saturating_mul(cols)).contains(&entries))
                    && others.all(|(i, j)| (1..=rows).contains(&i) && (1..=cols).contains(&j)) =>
            {
                "the size line of a Matrix Market file: restore its banner"
            }
            Some(&[size, entries])
                if entries == count && count > 1 && others.all(|(i, _)| i <= size) =>
            {
                "the numbers of vertices and edges: remove it, or restore a Matrix Market banner"
            }
            _ => return Ok(()),
        };
        Err(format!("this may be {meaning}, or if it is an edge, put a # comment above it"))
    }
}

/// The separator that follows a line's first field.
fn separator(line: &[u8]) -> Option<u8> {
    let end =
        line.iter().position(|byte| byte.is_ascii_whitespace() || SEPARATORS.contains(byte))?;
    line[end..].trim_ascii_start().first().copied().filter(|byte| SEPARATORS.contains(byte))
}

/// A line's fields, without the spaces and quotes around them.
fn fields(line: &[u8], separator: Option<u8>) -> impl Iterator<Item = &[u8]> {
    line.split(move |&byte| separator.map_or(byte.is_ascii_whitespace(), |known| byte == known))
        .filter(move |field| separator.is_some() || !field.is_empty())
        .map(|field| match field.trim_ascii() {
            [b'"', inner @ .., b'"'] => inner.trim_ascii(),
            field => field,
        })
}
