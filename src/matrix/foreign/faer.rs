//! To and from faer, whose rows or columns may be unsorted and have spare room.

use std::ops::Range;

use faer::Index;
use faer::sparse::{
    SparseColMat, SparseColMatRef, SparseRowMat, SparseRowMatRef, SymbolicSparseColMat,
    SymbolicSparseRowMat,
};

use super::{Order, check_fits, export, import};
use crate::allocate::try_with_capacity;
use crate::{Csr, Error, Result, Scalar};

/// Where each row or column lies in the arrays.
fn spans<I: Index>(offsets: &[I], lengths: Option<&[I]>) -> impl Iterator<Item = Range<usize>> {
    offsets.windows(2).enumerate().map(move |(line, ends)| {
        ends[0].zx()..lengths.map_or(ends[1], |lengths| ends[0] + lengths[line]).zx()
    })
}

/// The matrix of the entries in the spans.
fn gathered<I: Index + TryInto<u32>, T: Scalar>(
    (shape, order): ((usize, usize), Order),
    (offsets, lengths): (&[I], Option<&[I]>),
    (indices, values): (&[I], &[T]),
) -> Result<Csr<T>> {
    let nnz = Csr::<T>::check_nnz(spans(offsets, lengths).map(|span| span.len() as u64).sum())?;
    let mut ends = try_with_capacity(offsets.len())?;
    let (mut used_indices, mut used_values) = (try_with_capacity(nnz)?, try_with_capacity(nnz)?);
    ends.push(0);
    for span in spans(offsets, lengths) {
        used_indices.extend_from_slice(&indices[span.clone()]);
        used_values.extend_from_slice(&values[span]);
        ends.push(used_values.len() as u32);
    }
    import::<u32, I, T>(shape, order, (ends.into(), used_indices.into(), used_values.into()))
}

macro_rules! conversions {
    ($matrix:ident, $view:ident, $pattern:ident, $order:expr) => {
        /// Keeps the arrays of a matrix by rows with no spare room: its values, and its indices if they are `u32`.
        impl<I: Index + TryInto<u32>, T: Scalar> TryFrom<$matrix<I, T>> for Csr<T> {
            type Error = Error;

            fn try_from(matrix: $matrix<I, T>) -> Result<Self> {
                let (pattern, values) = matrix.into_parts();
                let (rows, cols, offsets, lengths, indices) = pattern.into_parts();
                let used: usize = spans(&offsets, lengths.as_deref()).map(|span| span.len()).sum();
                if used < indices.len() {
                    let lines = (&offsets[..], lengths.as_deref());
                    return gathered(((rows, cols), $order), lines, (&indices, &values));
                }
                import((rows, cols), $order, (offsets.into(), indices.into(), values.into()))
            }
        }

        impl<I: Index + TryInto<u32>, T: Scalar> TryFrom<$view<'_, I, T>> for Csr<T> {
            type Error = Error;

            fn try_from(view: $view<'_, I, T>) -> Result<Self> {
                let (pattern, values) = view.parts();
                let (rows, cols, offsets, lengths, indices) = pattern.parts();
                gathered(((rows, cols), $order), (offsets, lengths), (indices, values))
            }
        }

        /// faer's sizes must fit the signed type of `I`'s width, and a larger one is an [`Error::Limit`].
        impl<I: Index + TryFrom<u32>, T: Scalar> TryFrom<Csr<T>> for $matrix<I, T> {
            type Error = Error;

            fn try_from(matrix: Csr<T>) -> Result<Self> {
                let ((rows, cols), limit) = (matrix.shape(), u64::MAX >> (65 - I::BITS));
                check_fits("the number of rows", rows, limit)?;
                check_fits("the number of columns", cols, limit)?;
                check_fits("the number of entries", matrix.nnz(), limit)?;
                let (offsets, indices, values) = export(matrix, $order)?;
                Ok(Self::new($pattern::new_checked(rows, cols, offsets, None, indices), values))
            }
        }
    };
}

conversions!(SparseRowMat, SparseRowMatRef, SymbolicSparseRowMat, Order::Rows);
conversions!(SparseColMat, SparseColMatRef, SymbolicSparseColMat, Order::Columns);
