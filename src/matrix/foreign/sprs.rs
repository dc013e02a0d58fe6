//! To and from sprs, with any of its index types.

use bytemuck::Pod;
use sprs::{CsMatI, CsMatViewI, SpIndex};

use super::{Order, check_fits, export, import};
use crate::{Csr, Error, Result, Scalar};

fn order(is_csr: bool) -> Order {
    if is_csr { Order::Rows } else { Order::Columns }
}

/// Keeps the arrays of a matrix by rows: its values, and its indices if they have 32 bits.
impl<T: Scalar, I, P> TryFrom<CsMatI<T, I, P>> for Csr<T>
where
    I: SpIndex + Pod + TryInto<u32>,
    P: SpIndex + Pod + TryInto<u32>,
{
    type Error = Error;

    fn try_from(matrix: CsMatI<T, I, P>) -> Result<Self> {
        if !matrix.indptr().is_proper() {
            return matrix.view().try_into();
        }
        let (shape, order) = (matrix.shape(), order(matrix.is_csr()));
        let (offsets, indices, values) = matrix.into_raw_storage();
        import(shape, order, (offsets.into(), indices.into(), values.into()))
    }
}

/// Copies a view, which may be of some rows or columns.
impl<T: Scalar, I, P> TryFrom<CsMatViewI<'_, T, I, P>> for Csr<T>
where
    I: SpIndex + Pod + TryInto<u32>,
    P: SpIndex + Pod + TryInto<u32>,
{
    type Error = Error;

    fn try_from(view: CsMatViewI<'_, T, I, P>) -> Result<Self> {
        let arrays = (view.proper_indptr(), view.indices().into(), view.data().into());
        import(view.shape(), order(view.is_csr()), arrays)
    }
}

/// A matrix by rows. One that is too large for the index types is an [`Error::Limit`].
impl<T: Scalar, I, P> TryFrom<Csr<T>> for CsMatI<T, I, P>
where
    I: SpIndex + Pod + TryFrom<u32>,
    P: SpIndex + Pod + TryFrom<u32>,
{
    type Error = Error;

    fn try_from(matrix: Csr<T>) -> Result<Self> {
        let [indices, offsets] =
            [I::max_value().to_u64(), P::max_value().to_u64()].map(|most| most.unwrap_or(u64::MAX));
        check_fits("the number of rows", matrix.rows(), offsets - 1)?;
        check_fits("the number of columns", matrix.cols(), indices)?;
        check_fits("the number of entries", matrix.nnz(), offsets)?;
        let (shape, (offsets, indices, values)) = (matrix.shape(), export(matrix, Order::Rows)?);
        Self::try_new(shape, offsets, indices, values)
            .map_err(|(.., cause)| Error::InvalidMatrix(cause.to_string()))
    }
}
