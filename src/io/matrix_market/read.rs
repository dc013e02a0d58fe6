//! Reads a file. Memory grows with the entries that are there, never with the number that the
//! header claims.

use rayon::prelude::*;

use super::entries::parse;
use super::header::{Banner, Header, Symmetry};
use crate::allocate::{try_filled, try_with_capacity};
use crate::io::Labels;
use crate::io::listing::{Content, Listing};
use crate::io::operands::Task;
use crate::io::text::{Chunk, Lines, parse_chunks};
use crate::matrix::{Batches, Triplet};
use crate::{Dense, Error, Result, Scalar};

/// Reads the lines after the banner.
pub(in crate::io) fn read<T: Scalar>(
    banner: Banner,
    lines: &mut Lines,
    task: &mut Task,
) -> Result<Content<T>> {
    task.reading.labels = Labels::Numbers(1);
    task.reading.is_mirrored = banner.symmetry != Symmetry::General;
    let values = task.expect(banner.values);
    if banner.complex {
        values.check_complex::<T>().map_err(|cause| Error::at_line(lines.number(), cause))?;
        task.reading.declared_type = banner.widest_type();
    }
    let header = Header::read(Banner { values, ..banner }, lines)?;
    let mut batches = read_entries::<T>(&header, lines)?;
    let (banner, rows, cols) = (&header.banner, header.rows as usize, header.cols as usize);
    if banner.array {
        return fill_array(rows, cols, banner, &batches).map(Content::Dense);
    }
    if banner.symmetry != Symmetry::General {
        if !banner.pattern {
            refuse_both_triangles(&batches)?;
        }
        batches.append(&mut mirror(banner, &batches)?);
    }
    Ok(Content::Listed(Listing { rows, cols, batches }))
}

fn read_entries<T: Scalar>(header: &Header, lines: &mut Lines) -> Result<Batches<T>> {
    let mut batches = Vec::new();
    let mut remaining = header.entries;
    let accept = |chunk: &Chunk, entries: Result<Vec<_>>| {
        let entries = match entries {
            Ok(entries) if entries.len() as u64 <= remaining => entries,
            // Only now is it known how many entries the chunk may have, and so its first fault.
            _ => parse(chunk, header, remaining)?,
        };
        remaining -= entries.len() as u64;
        batches.push(entries);
        Ok(())
    };
    parse_chunks(lines, |chunk| parse(chunk, header, header.entries), accept)?;
    if remaining > 0 {
        let (found, claimed) = (header.entries - remaining, header.entries);
        let cause =
            format!("the file ends after {found} of the {claimed} entries of its size line");
        return Err(Error::at_line(lines.number(), cause));
    }
    Ok(batches)
}

/// An array lists its columns in turn; under a symmetry, only their parts in the lower triangle.
fn fill_array<T: Scalar>(
    rows: usize,
    cols: usize,
    banner: &Banner,
    batches: &Batches<T>,
) -> Result<Dense<T>> {
    let places = (0..cols).flat_map(|column| {
        let first_row = match banner.symmetry {
            Symmetry::General => 0,
            Symmetry::Symmetric | Symmetry::Hermitian => column,
            Symmetry::Skew => column + 1,
        };
        (first_row..rows).map(move |row| (row, column))
    });
    let mut values = try_filled(rows * cols, T::ZERO)?;
    for (&(.., value), (row, column)) in batches.iter().flatten().zip(places) {
        if let Some(image) = banner.symmetry.image(value, banner.values) {
            values[column * cols + row] = image;
        }
        // It comes second, so that the diagonal stays as it is written.
        values[row * cols + column] = value;
    }
    Dense::new(rows, cols, values)
}

/// An entry listed on both sides of the diagonal may mean itself or the sum of the two.
fn refuse_both_triangles<T: Scalar>(batches: &Batches<T>) -> Result<()> {
    let places = || batches.iter().flatten().map(|&(row, column, _)| (row, column));
    let above = || places().filter(|(row, column)| row < column);
    let mut below = places().filter(|(row, column)| row > column).peekable();
    if below.peek().is_none() || above().next().is_none() {
        return Ok(());
    }
    let mut images = try_with_capacity(above().count())?;
    images.extend(above().map(|(row, column)| (column, row)));
    images.par_sort_unstable();
    let Some(twice) = below.find(|place| images.binary_search(place).is_ok()) else {
        return Ok(());
    };
    let (row, column) = (twice.0 + 1, twice.1 + 1);
    Err(Error::InvalidMatrix(format!(
        "the file declares a symmetry but lists both ({row}, {column}) and ({column}, {row}): \
         keep one triangle, or write \"general\" in the banner"
    )))
}

/// The entries that a symmetry implies.
fn mirror<T: Scalar>(banner: &Banner, batches: &Batches<T>) -> Result<Batches<T>> {
    let image = |&(row, column, value): &Triplet<T>| {
        (row != column).then_some((column, row, banner.symmetry.image(value, banner.values)?))
    };
    let mirror_batch = |batch: &Vec<Triplet<T>>| {
        let mut images = try_with_capacity(batch.len())?;
        images.extend(batch.iter().filter_map(image));
        Ok(images)
    };
    batches.par_iter().map(mirror_batch).collect()
}
