//! A sparse matrix times a dense one.

use super::arithmetic::{Arithmetic, empty_sum, with_arithmetic};
use crate::watch::Stage;
use crate::{Csr, Dense, Error, Result, Scalar, Semiring};

/// The product `a · x`. An empty row of `a` gives a row of the monoid's identity.
///
/// ```
/// use wgsparse::{Csr, Dense, Semiring, reference};
///
/// let a = Csr::from_triplets(2, 2, [(0, 0, 2)])?;
/// let x = Dense::new(2, 1, vec![3, 4])?;
/// assert_eq!(reference::matmul_dense(&a, &x, &Semiring::PLUS_TIMES)?.values(), [6, 0]);
/// # Ok::<(), wgsparse::Error>(())
/// ```
pub fn matmul_dense<T: Scalar>(a: &Csr<T>, x: &Dense<T>, semiring: &Semiring) -> Result<Dense<T>> {
    Error::check_product(a.shape(), x.shape())?;
    semiring.check(T::KIND)?;
    let mut y = Dense::filled(a.rows(), x.cols(), semiring.identity())?;
    let stage = Stage::begin("multiplying", a.rows() as u64);
    with_arithmetic!(semiring, |arithmetic| {
        y.for_each_row(|row, cells| match (a.entries(row), cells) {
            _ if stage.step(row).is_err() => {}
            (([], _), _) => {}
            (entries, [cell]) => *cell = sum_strip::<T, 1>(arithmetic, entries, x, 0)[0],
            (entries, cells) => sum_row(arithmetic, entries, x, cells),
        })
    });
    stage.advance(0).map(|()| y)
}

fn sum_row<T: Scalar>(
    arithmetic: impl Arithmetic<T>,
    entries: (&[u32], &[T]),
    x: &Dense<T>,
    cells: &mut [T],
) {
    let mut first = 0;
    while first < cells.len() {
        let mut put = |sums: &[T]| {
            cells[first..][..sums.len()].copy_from_slice(sums);
            sums.len()
        };
        first += match x.cols() - first {
            16.. => put(&sum_strip::<T, 16>(arithmetic, entries, x, first)),
            4.. => put(&sum_strip::<T, 4>(arithmetic, entries, x, first)),
            _ => put(&sum_strip::<T, 1>(arithmetic, entries, x, first)),
        };
    }
}

/// A row that has entries times the `N` columns of `x` from `first` on, whose sums stay in registers.
#[inline]
fn sum_strip<T: Scalar, const N: usize>(
    arithmetic: impl Arithmetic<T>,
    (inners, a_values): (&[u32], &[T]),
    x: &Dense<T>,
    first: usize,
) -> [T; N] {
    let mut sums = [empty_sum::<T>(); N];
    for (index, (&inner, &a)) in inners.iter().zip(a_values).enumerate() {
        let x_values = &x.values()[inner as usize * x.cols() + first..][..N];
        for (sum, &x) in sums.iter_mut().zip(x_values) {
            *sum = arithmetic.add_product(*sum, index == 0, a, x);
        }
    }
    sums.map(T::narrow)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_empty_row_gives_the_identity() {
        let a = Csr::<f32>::from_picture("1 2; . .; . 3");
        let x = Dense::new(2, 2, vec![4.0, 9.0, 6.0, 7.0]).unwrap();
        for (semiring, expected) in [
            ("plus-times", [16.0, 23.0, 0.0, 0.0, 18.0, 21.0]),
            ("min-plus", [5.0, 9.0, f32::INFINITY, f32::INFINITY, 9.0, 10.0]),
            ("max-first", [2.0, 2.0, f32::NEG_INFINITY, f32::NEG_INFINITY, 3.0, 3.0]),
            ("and-times", [1.0; 6]),
        ] {
            let y = matmul_dense(&a, &x, &semiring.parse().unwrap()).unwrap();
            assert_eq!(y, Dense::new(3, 2, expected.into()).unwrap(), "{semiring}");
        }
    }

    #[test]
    fn the_identity_of_min_and_max_is_the_bound_of_other_scalars() {
        let (min, max) = (Semiring::MIN_PLUS, "max-plus".parse::<Semiring>().unwrap());
        assert_eq!((min.identity(), max.identity()), (i32::MAX, i32::MIN));
        assert_eq!((min.identity(), max.identity()), (u32::MAX, 0u32));
        assert_eq!((min.identity(), max.identity()), (true, false));
    }

    #[test]
    fn the_inner_sizes_must_agree_and_the_outer_ones_may_be_zero() {
        let a = Csr::<i32>::from_picture("1 2");
        let times = |rows| matmul_dense(&a, &Dense::new(rows, 0, vec![])?, &Semiring::PLUS_TIMES);
        assert_eq!(times(2).unwrap(), Dense::new(1, 0, vec![]).unwrap());
        assert!(matches!(times(3), Err(Error::InnerSizes { left: (1, 2), right: (3, 0) })));
    }
}
