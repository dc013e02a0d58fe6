//! A sparse matrix of any scalar and format on the host.

use std::ops::Range;
use std::sync::Arc;

use super::{Axis, HostValues};
use crate::allocate::try_with_capacity;
use crate::io::AnyMatrix;
use crate::matrix::Pattern;
use crate::value::by_kind;
use crate::{Csr, Error, Format, Hypersparse, Result, Scalar, ScalarKind, reference};

/// Every format is held as compressed rows, so a bitmap or a full matrix is one only by name.
#[derive(Clone)]
pub(crate) struct HostMatrix {
    pub format: Format,
    /// Counts every row, also those that a hypersparse matrix leaves out.
    pub rows: usize,
    /// For a hypersparse matrix, the number of each row of the pattern. Some of those may be empty.
    pub row_numbers: Option<Arc<Vec<u32>>>,
    pub pattern: Pattern,
    pub values: HostValues,
}

impl HostMatrix {
    pub(crate) fn sparse(pattern: Pattern, values: HostValues) -> Self {
        Self { format: Format::Sparse, rows: pattern.rows(), row_numbers: None, pattern, values }
    }

    pub(crate) fn shape(&self) -> (usize, usize) {
        (self.rows, self.pattern.cols)
    }

    pub(crate) fn kind(&self) -> ScalarKind {
        self.values.kind
    }

    /// The rows that are stored, which are all unless the matrix is hypersparse.
    pub(crate) fn stored_rows<T: Scalar>(&self) -> Result<Csr<T>> {
        Ok(Csr::from_pattern(self.pattern.clone(), self.values.get()?))
    }

    /// The number in the matrix of a stored row.
    pub(crate) fn row_number(&self, stored: usize) -> u32 {
        self.row_numbers.as_ref().map_or(stored as u32, |numbers| numbers[stored])
    }

    /// Where a row of the matrix is stored, if it is.
    pub(crate) fn stored_row(&self, row: u32) -> Option<usize> {
        self.row_numbers.as_ref().map_or(Some(row as usize), |all| all.binary_search(&row).ok())
    }

    /// The number of each row that has entries, and where those lie.
    pub(crate) fn used_rows(&self) -> impl Iterator<Item = (u32, Range<usize>)> {
        let all =
            (0..self.pattern.rows()).map(|row| (self.row_number(row), self.pattern.span(row)));
        all.filter(|(_, entries)| !entries.is_empty())
    }

    /// The same stored rows with other entries: hypersparse if this matrix is, and else sparse.
    pub(crate) fn with_rows<T: Scalar>(&self, stored: &Csr<T>) -> Self {
        let Self { pattern, values, .. } = stored.into();
        let format = if self.row_numbers.is_some() { Format::Hypersparse } else { Format::Sparse };
        Self { format, pattern, values, ..self.clone() }
    }

    /// The same pattern and format with other values.
    pub(crate) fn with_values(&self, values: HostValues) -> Self {
        Self { values, ..self.clone() }
    }

    /// Whether the two are one matrix in memory.
    pub(crate) fn is_same(&self, other: &Self) -> bool {
        self.pattern.row_offsets.is_same(&other.pattern.row_offsets)
            && self.pattern.columns.is_same(&other.pattern.columns)
            && (self.shape(), &self.row_numbers) == (other.shape(), &other.row_numbers)
            && self.values.is_same(&other.values)
    }

    /// The same values, with an offset for every row.
    pub(crate) fn to_sparse(&self) -> Result<Self> {
        let (rows, cols) = self.shape();
        Ok(Self {
            format: Format::Sparse,
            ..self.squeezed([&Axis::whole(rows), &Axis::whole(cols)])?
        })
    }

    /// The same values, with only the rows that have entries.
    pub(crate) fn to_hypersparse(&self) -> Result<Self> {
        let count = self.used_rows().count();
        let (mut numbers, mut offsets) = (try_with_capacity(count)?, try_with_capacity(count + 1)?);
        offsets.push(0);
        for (number, entries) in self.used_rows() {
            numbers.push(number);
            offsets.push(entries.end as u32);
        }
        let pattern = Pattern { row_offsets: offsets.into(), ..self.pattern.clone() };
        let (format, row_numbers) = (Format::Hypersparse, Some(numbers.into()));
        Ok(Self { format, row_numbers, pattern, ..self.clone() })
    }

    pub(crate) fn to_format(&self, format: Format) -> Result<Self> {
        match format {
            Format::Sparse => self.to_sparse(),
            Format::Hypersparse => self.to_hypersparse(),
            Format::Bitmap | Format::Full => {
                let cells = self.rows as u64 * self.pattern.cols as u64;
                Error::check_index("the number of cells of a bitmap or full matrix", cells)?;
                if format == Format::Full {
                    Error::check_full(cells - self.pattern.nnz() as u64)?;
                }
                Ok(Self { format, values: self.values.snapshot(), ..self.to_sparse()? })
            }
        }
    }

    pub(crate) fn download<T: Scalar>(&self) -> Result<Csr<T>> {
        self.to_sparse()?.stored_rows()
    }

    pub(crate) fn download_hypersparse<T: Scalar>(&self) -> Result<Hypersparse<T>> {
        let used = self.to_hypersparse()?;
        let stored = used.stored_rows()?;
        let numbers = used.row_numbers.map(Arc::unwrap_or_clone).unwrap_or_default();
        Ok(Hypersparse::from_valid_parts(self.rows, numbers, stored))
    }

    /// Hypersparse if this matrix is, and else sparse.
    pub(crate) fn download_any<T: Scalar>(&self) -> Result<AnyMatrix<T>> {
        match self.row_numbers {
            Some(_) => self.download_hypersparse().map(AnyMatrix::Hypersparse),
            None => self.download().map(AnyMatrix::Sparse),
        }
    }

    /// The transpose, in the same format. That of a hypersparse matrix costs only its entries.
    pub(crate) fn transposed(&self) -> Result<Self> {
        let (rows, cols) = self.shape();
        Csr::<bool>::check_shape(cols as u64, rows as u64)?;
        let transpose = |a: &Self| -> Result<Self> {
            by_kind!(a.kind(), T => Ok((&reference::transpose(&a.stored_rows::<T>()?)?).into()))
        };
        if self.row_numbers.is_none() {
            return Ok(Self { format: self.format, ..transpose(self)? });
        }
        let rows = Axis::of_indices(rows, self.used_rows().map(|(row, _)| row))?;
        let cols = Axis::of_indices(cols, self.pattern.columns.iter().copied())?;
        transpose(&self.squeezed([&rows, &cols])?)?.expanded([&cols, &rows], 0)
    }

    /// A copy of some consecutive rows of a matrix that is not hypersparse.
    pub(crate) fn slice_rows(&self, rows: Range<usize>) -> Result<Self> {
        let slice: Self =
            by_kind!(self.kind(), T => (&self.stored_rows::<T>()?.slice_rows(rows)?).into());
        Ok(Self { format: self.format, ..slice })
    }
}

impl<T: Scalar> From<&Csr<T>> for HostMatrix {
    fn from(matrix: &Csr<T>) -> Self {
        Self::sparse(matrix.pattern().clone(), HostValues::new(matrix.shared_values().clone()))
    }
}

impl<T: Scalar> From<&Hypersparse<T>> for HostMatrix {
    fn from(matrix: &Hypersparse<T>) -> Self {
        let (format, row_numbers) =
            (Format::Hypersparse, Some(matrix.row_numbers().to_vec().into()));
        Self { format, rows: matrix.rows(), row_numbers, ..matrix.stored_rows().into() }
    }
}
