//! Dot products of sparse vectors, by merging their indices.

use std::borrow::Cow;
use std::cmp::Ordering;

use rayon::prelude::*;

use super::transpose;
use crate::allocate::try_with_capacity;
use crate::{Csr, Error, Result, Scalar, Semiring};

/// The dot product of two vectors, each one row or one column, or `None` if they share no index.
///
/// ```
/// use wgsparse::{Csr, Semiring, reference};
///
/// let x = Csr::from_triplets(1, 3, [(0, 0, 2), (0, 2, 3)])?;
/// assert_eq!(reference::dot(&x, &x, &Semiring::PLUS_TIMES)?, Some(13));
/// # Ok::<(), wgsparse::Error>(())
/// ```
pub fn dot<T: Scalar>(x: &Csr<T>, y: &Csr<T>, semiring: &Semiring) -> Result<Option<T>> {
    Ok(row_dots(&*as_row(x)?, &*as_row(y)?, &[(0, 0)], semiring)?[0])
}

/// For each pair `(i, j)`, the dot product of row `i` of `x` and row `j` of `y`.
pub fn row_dots<T: Scalar>(
    x: &Csr<T>,
    y: &Csr<T>,
    pairs: &[(u32, u32)],
    semiring: &Semiring,
) -> Result<Vec<Option<T>>> {
    Error::check_product(x.shape(), (y.cols(), y.rows()))?;
    semiring.check(T::KIND)?;
    Error::check_pairs(pairs, [x.rows(), y.rows()])?;
    let mut dots = try_with_capacity(pairs.len())?;
    let dot = |&(i, j): &(u32, u32)| {
        merge(x.entries(i as usize), y.entries(j as usize), semiring).map(|(sum, _)| sum)
    };
    dots.par_extend(pairs.par_iter().map(dot));
    Ok(dots)
}

fn as_row<T: Scalar>(vector: &Csr<T>) -> Result<Cow<'_, Csr<T>>> {
    match Error::check_vector(vector.shape())? {
        true => transpose(vector).map(Cow::Owned),
        false => Ok(Cow::Borrowed(vector)),
    }
}

/// The dot product of two rows' columns and values, summed in order of column, and its number of products.
pub(crate) fn merge<T: Scalar>(
    (x_columns, x_values): (&[u32], &[T]),
    (y_columns, y_values): (&[u32], &[T]),
    semiring: &Semiring,
) -> Option<(T, u32)> {
    let (mut i, mut j, mut sum, mut matches) = (0, 0, None, 0);
    while i < x_columns.len() && j < y_columns.len() {
        let order = x_columns[i].cmp(&y_columns[j]);
        if order == Ordering::Equal {
            sum = Some(semiring.extend(sum, semiring.multiply(x_values[i], y_values[j])));
            matches += 1;
        }
        i += usize::from(order.is_le());
        j += usize::from(order.is_ge());
    }
    sum.map(|sum| (T::narrow(sum), matches))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn dot_of(semiring: &str, x: &str, y: &str) -> Result<Option<i32>> {
        dot(&Csr::from_picture(x), &Csr::from_picture(y), &semiring.parse().unwrap())
    }

    #[test]
    fn rows_and_columns_are_the_same_vectors() {
        for x in ["1 . 2 3", "1; .; 2; 3"] {
            for y in ["10 5 . 100", "10; 5; .; 100"] {
                assert_eq!(dot_of("plus-times", x, y).unwrap(), Some(310));
                assert_eq!(dot_of("max-first", x, y).unwrap(), Some(3));
            }
        }
    }

    #[test]
    fn no_shared_index_is_not_a_zero() {
        assert_eq!(dot_of("plus-times", "1 .", ". 1").unwrap(), None);
        assert_eq!(dot_of("plus-times", "1 1", "1 -1").unwrap(), Some(0));
        assert_eq!(dot_of("or-times", "2 .", "3 1").unwrap(), Some(1));
    }

    #[test]
    fn operands_must_be_vectors_of_one_length() {
        let unequal = dot_of("plus-times", "1; 1", "1 1 1");
        assert!(matches!(unequal, Err(Error::InnerSizes { left: (1, 2), right: (3, 1) })));
        let matrix = dot_of("plus-times", "1 1", "1 1; 1 1").unwrap_err();
        assert!(matrix.to_string().contains("2×2 matrix is not a vector"));
    }

    #[test]
    fn pairs_choose_rows_that_exist() {
        let (x, y) = (Csr::<i32>::from_picture("1 2; . 3"), Csr::from_picture("4 .; 5 6; . ."));
        let dots = |pairs| row_dots(&x, &y, pairs, &Semiring::PLUS_TIMES);
        let found = dots(&[(0, 1), (1, 0), (1, 1), (0, 2), (0, 1)]).unwrap();
        assert_eq!(found, [Some(17), None, Some(18), None, Some(17)]);
        assert!(dots(&[(0, 0), (2, 0)]).unwrap_err().to_string().contains("pair 1 is (2, 0)"));
        assert!(dots(&[(0, 3)]).is_err());
    }
}
