//! Some rows of a matrix, by a list.

use crate::allocate::try_with_capacity;
use crate::{Csr, Error, Result, Scalar};

/// The listed rows in that order, each as often as it is listed.
pub fn take_rows<T: Scalar>(a: &Csr<T>, rows: &[u32]) -> Result<Csr<T>> {
    Error::check_listed_rows(rows, a.rows())?;
    taken_rows(a, rows.iter().map(|&row| Some(row as usize)))
}

/// The same for rows that exist. Where there is none, the result has an empty one.
pub(crate) fn taken_rows<T: Scalar>(
    a: &Csr<T>,
    rows: impl ExactSizeIterator<Item = Option<usize>> + Clone,
) -> Result<Csr<T>> {
    let nnz =
        Csr::<T>::check_nnz(rows.clone().flatten().map(|row| a.span(row).len() as u64).sum())?;
    let mut row_offsets = try_with_capacity(rows.len() + 1)?;
    let (mut columns, mut values) = (try_with_capacity(nnz)?, try_with_capacity(nnz)?);
    row_offsets.push(0);
    for row in rows {
        let entries = row.map(|row| a.entries(row)).unwrap_or_default();
        columns.extend_from_slice(entries.0);
        values.extend_from_slice(entries.1);
        row_offsets.push(columns.len() as u32);
    }
    Ok(Csr::from_valid_parts(a.cols(), row_offsets, columns, values))
}

#[test]
fn rows_come_in_the_order_of_the_list() {
    let a = Csr::<i32>::from_picture("1 .; . .; 2 3");
    assert_eq!(take_rows(&a, &[2, 1, 2, 0]).unwrap(), Csr::from_picture("2 3; . .; 2 3; 1 ."));
    assert!(matches!(take_rows(&a, &[0, 3]), Err(Error::InvalidArgument(_))));
}
