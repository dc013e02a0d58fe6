//! Conversions of [`Csr`] to and from other crates' matrices, each behind the feature of its name.

#[cfg(feature = "faer")]
mod faer;
#[cfg(feature = "nalgebra-sparse")]
mod nalgebra;
#[cfg(feature = "sprs")]
mod sprs;

use std::borrow::Cow;

use bytemuck::Pod;

use crate::allocate::{try_copy, try_with_capacity};
use crate::{Csr, CsrView, Error, Result, Scalar, reference};

/// Whether a matrix's arrays go row after row, or column after column.
#[derive(Clone, Copy)]
enum Order {
    Rows,
    Columns,
}

/// Another crate's offsets, indices and values. Indices may be in any order, and repeats stand for their sum.
type Arrays<'a, P, I, T> = (Cow<'a, [P]>, Cow<'a, [I]>, Cow<'a, [T]>);

/// The matrix of these arrays. It keeps those that are owned, if they are by rows and any indices have 32 bits.
fn import<P, I, T: Scalar>(
    (rows, cols): (usize, usize),
    order: Order,
    (offsets, indices, values): Arrays<'_, P, I, T>,
) -> Result<Csr<T>>
where
    P: Pod + TryInto<u32>,
    I: Pod + TryInto<u32>,
{
    Csr::<T>::check_shape(rows as u64, cols as u64)?;
    Csr::<T>::check_nnz(indices.len() as u64)?;
    let (offsets, indices, values) = (narrowed(offsets)?, narrowed(indices)?, owned(values)?);
    let stored =
        |rows, cols| match CsrView::new(rows, cols, &offsets, &indices, &values)?.is_canonical() {
            true => Ok(Csr::from_valid_parts(cols, offsets, indices, values)),
            false => Csr::from_unsorted_parts(cols, offsets, indices, values),
        };
    match order {
        Order::Rows => stored(rows, cols),
        Order::Columns => reference::transpose(&stored(cols, rows)?),
    }
}

/// The offsets, indices and values in this order. The caller has seen that the matrix fits their types.
fn export<P, I, T: Scalar>(matrix: Csr<T>, order: Order) -> Result<(Vec<P>, Vec<I>, Vec<T>)>
where
    P: Pod + TryFrom<u32>,
    I: Pod + TryFrom<u32>,
{
    let (offsets, indices, values) = match order {
        Order::Rows => matrix.into_parts(),
        Order::Columns => reference::transpose(&matrix)?.into_parts(),
    };
    let (offsets, indices) = (Cow::<[u32]>::Owned(offsets), Cow::<[u32]>::Owned(indices));
    Ok((converted(offsets, P::try_from)?, converted(indices, I::try_from)?, values))
}

/// Refuses a size that the other crate's index type cannot hold.
#[cfg(any(feature = "faer", feature = "sprs"))]
fn check_fits(what: &'static str, size: usize, limit: u64) -> Result<()> {
    let size = size as u64;
    if size > limit { Err(Error::Limit { what, size, limit }) } else { Ok(()) }
}

fn owned<T: Copy + Send + Sync>(items: Cow<'_, [T]>) -> Result<Vec<T>> {
    match items {
        Cow::Owned(items) => Ok(items),
        Cow::Borrowed(items) => try_copy(items),
    }
}

fn narrowed<I: Pod + TryInto<u32>>(indices: Cow<'_, [I]>) -> Result<Vec<u32>> {
    converted(indices, I::try_into)
}

/// Indices in another type, and in the same memory if they are owned and of its size.
fn converted<I: Pod, J: Pod, E>(
    indices: Cow<'_, [I]>,
    convert: impl Fn(I) -> Result<J, E>,
) -> Result<Vec<J>> {
    let indices = match indices {
        Cow::Owned(own) if size_of::<I>() == size_of::<J>() => match bytemuck::try_cast_vec(own) {
            Ok(same) => return Ok(same),
            Err((_, own)) => Cow::Owned(own),
        },
        indices => indices,
    };
    let mut all = try_with_capacity(indices.len())?;
    for &index in indices.iter() {
        all.push(
            convert(index).map_err(|_| Error::InvalidMatrix("an index is out of range".into()))?,
        );
    }
    Ok(all)
}
