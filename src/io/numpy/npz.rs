//! Lists the entries of each of SciPy's formats.

use super::archive::extract;
use super::array::{self, Array};
use super::invalid;
use crate::allocate::try_with_capacity;
use crate::io::listing::Listing;
use crate::io::operands::Task;
use crate::io::text::quote;
use crate::io::values::Values;
use crate::matrix::Triplet;
use crate::{Csr, Result, Scalar, ScalarKind};

/// The archive's values, and the entries that have been found for them.
struct Entries<'a, T> {
    archive: &'a [u8],
    rows: usize,
    cols: usize,
    data: Array,
    values: Values,
    triplets: Vec<Triplet<T>>,
}

/// Finds the entries of one format.
type List<T> = fn(&mut Entries<T>) -> Result<()>;

/// The scalar that is closest to the type of the archive's values, none of which is inflated.
pub(in crate::io) fn npz_type(archive: &[u8]) -> Result<Option<ScalarKind>> {
    Ok(extract(archive, "data.npy", array::scalar_of)?.flatten())
}

pub(in crate::io) fn read_npz<T: Scalar>(archive: &[u8], task: &mut Task) -> Result<Listing<T>> {
    let format = array::text(archive, "format")?.ok_or_else(|| {
        invalid("the zip archive is not from scipy.sparse.save_npz: it has no format.npy")
    })?;
    let shape = Array::read(archive, "shape", 1)?;
    let size = |axis| shape.index(axis, 0..u64::MAX);
    let (rows, cols, vector) = match shape.len() {
        1 => (size(0)?, 1, true),
        2 => (size(0)?, size(1)?, false),
        more => return Err(invalid(format!("the sparse array has {more} dimensions"))),
    };
    Csr::<T>::check_shape(rows, cols)?;
    let (dimensions, list): (_, List<T>) = match format.as_slice() {
        // SciPy keeps a vector as one row, which is the same arrays as one column of CSC.
        b"csr" if vector => (1, |entries| entries.compressed_columns()),
        b"csr" => (1, |entries| entries.compressed_rows()),
        b"csc" => (1, |entries| entries.compressed_columns()),
        b"bsr" => (3, |entries| entries.blocks()),
        b"coo" if vector => (1, |entries| entries.coordinates(1)),
        b"coo" => (1, |entries| entries.coordinates(2)),
        b"dia" => (2, |entries| entries.diagonals()),
        _ => {
            let format = quote(&format);
            return Err(invalid(format!("the format {format} is not csr, csc, bsr, coo or dia")));
        }
    };
    let (rows, cols) = (rows as usize, cols as usize);
    let data = Array::read(archive, "data", dimensions)?;
    let values = data.dtype.declare::<T>(task)?;
    let triplets = try_with_capacity(data.len())?;
    let mut entries = Entries { archive, rows, cols, data, values, triplets };
    list(&mut entries)?;
    Ok(Listing { rows, cols, batches: vec![entries.triplets] })
}

impl<T: Scalar> Entries<'_, T> {
    /// Adds the entry whose value is at `place`.
    #[inline]
    fn push(&mut self, row: usize, column: usize, place: usize) -> Result<()> {
        let number = self.data.get(place);
        let value = number
            .to_scalar(self.values)
            .ok_or_else(|| invalid(number.refusal(T::KIND, (row, column))))?;
        self.triplets.push((row as u32, column as u32, value));
        Ok(())
    }

    fn compressed_rows(&mut self) -> Result<()> {
        self.compressed(self.rows, self.cols, Self::push)
    }

    fn compressed_columns(&mut self) -> Result<()> {
        self.compressed(self.cols, self.rows, |all, column, row, place| {
            all.push(row, column, place)
        })
    }

    fn blocks(&mut self) -> Result<()> {
        let (rows, cols) = (self.rows, self.cols);
        let (height, width) = (self.data.shape[1], self.data.shape[2]);
        if rows.checked_rem(height) != Some(0) || cols.checked_rem(width) != Some(0) {
            return Err(invalid(format!("{height}×{width} blocks do not tile {rows}×{cols}")));
        }
        self.compressed(rows / height, cols / width, |all, row, column, block| {
            (0..height * width).try_for_each(|cell| {
                let (row, column) = (row * height + cell / width, column * width + cell % width);
                all.push(row, column, block * height * width + cell)
            })
        })
    }

    /// Visits each item of `indices` with its line, its index and its place. `indptr` cuts them
    /// into `lines`, each of which is `length` long.
    fn compressed(
        &mut self,
        lines: usize,
        length: usize,
        visit: impl Fn(&mut Self, usize, usize, usize) -> Result<()>,
    ) -> Result<()> {
        let offsets = Array::read(self.archive, "indptr", 1)?;
        let indices = Array::read(self.archive, "indices", 1)?;
        offsets.check_shape(&[lines.saturating_add(1)])?;
        indices.check_shape(&self.data.shape[..1])?;
        let mut start = offsets.index(0, 0..1)?;
        for line in 0..lines {
            let end = offsets.index(line + 1, start..=indices.len())?;
            for place in start..end {
                visit(self, line, indices.index(place, 0..length)?, place)?;
            }
            start = end;
        }
        Ok(())
    }

    fn coordinates(&mut self, dimensions: usize) -> Result<()> {
        let (rows, cols, count) = (self.rows, self.cols, self.data.len());
        if let Some(both) = Array::optional(self.archive, "coords", 2)? {
            both.check_shape(&[dimensions, count])?;
            return (0..count).try_for_each(|place| {
                let column = if dimensions == 1 { 0 } else { both.index(count + place, 0..cols)? };
                self.push(both.index(place, 0..rows)?, column, place)
            });
        }
        let (row, col) =
            (Array::read(self.archive, "row", 1)?, Array::read(self.archive, "col", 1)?);
        row.check_shape(&[count])?;
        col.check_shape(&[count])?;
        (0..count).try_for_each(|place| {
            self.push(row.index(place, 0..rows)?, col.index(place, 0..cols)?, place)
        })
    }

    /// A diagonal has a value for each column. Its zeros are padding, as in SciPy's `tocsr`.
    fn diagonals(&mut self) -> Result<()> {
        let offsets = Array::read(self.archive, "offsets", 1)?;
        offsets.check_shape(&self.data.shape[..1])?;
        let length = self.data.shape[1];
        for diagonal in 0..offsets.len() {
            let offset = offsets.index(diagonal, i64::MIN..=i64::MAX)?;
            for column in 0..length.min(self.cols) {
                let (row, place) =
                    ((column as i64).saturating_sub(offset), diagonal * length + column);
                if (0..self.rows as i64).contains(&row) && self.data.get(place).whole() != Some(0) {
                    self.push(row as usize, column, place)?;
                }
            }
        }
        Ok(())
    }
}
