//! Gram matrices: the sparse product spread over a dense one, then the kernel on each value.

mod cosine;
mod rbf;

use rayon::prelude::*;

use super::accumulator::few_columns;
use super::{cast, matmul_panels, transpose};
use crate::allocate::try_with_capacity;
use crate::{Csr, Dense, Error, GramKernel, Result, Scalar, Semiring};
use cosine::{Cosine, near_one};
use rbf::Rbf;

/// How much of the sparse product exists at a time.
const PANEL_BYTES: u64 = 32 << 20;

/// The kernel of each row of `x` with each row of `y`. The dot product of rows that share no
/// column is the monoid's identity.
///
/// ```
/// use wgsparse::{Csr, GramKernel, Semiring, reference};
///
/// let x = Csr::from_triplets(2, 2, [(0, 0, 3.0), (0, 1, 4.0), (1, 1, 2.0)])?;
/// let k = reference::gram(&x, &x, GramKernel::Cosine, &Semiring::PLUS_TIMES)?;
/// assert_eq!(k.values(), [1.0, 0.8, 0.8, 1.0]);
/// # Ok::<(), wgsparse::Error>(())
/// ```
pub fn gram<T: Scalar>(
    x: &Csr<T>,
    y: &Csr<T>,
    kernel: GramKernel,
    semiring: &Semiring,
) -> Result<Dense<T>> {
    Error::check_product(x.shape(), (y.cols(), y.rows()))?;
    semiring.check(T::KIND)?;
    kernel.check(T::KIND, semiring)?;
    // The functions magnify the error of a dot product, so even that is taken in `f64`.
    let wide = || Ok::<[Csr<f64>; 2], Error>([cast(x)?, cast(y)?]);
    match kernel {
        GramKernel::Linear => cells(x, y, semiring, |_, _, dot| dot),
        GramKernel::Polynomial { gamma, coef0, degree } => {
            let ([x, y], degree) = (wide()?, degree.into());
            cells(&x, &y, semiring, |_, _, dot| T::from_f64((gamma * dot + coef0).powf(degree)))
        }
        GramKernel::Cosine => {
            let [x, y] = [near_one(x)?, near_one(y)?];
            let cosine = Cosine::new([&x, &y])?;
            cells(&x, &y, semiring, |row, column, dot| T::from_f64(cosine.cell(row, column, dot)))
        }
        GramKernel::Rbf { gamma } => {
            let [x, y] = wide()?;
            let rbf = Rbf::new([&x, &y], gamma, T::KIND)?;
            cells(&x, &y, semiring, |row, column, dot| T::from_f64(rbf.cell(row, column, dot)))
        }
    }
}

/// The matrix of `cell` of each row's number in `x`, each in `y`, and their dot product.
fn cells<T: Scalar, U: Scalar>(
    x: &Csr<T>,
    y: &Csr<T>,
    semiring: &Semiring,
    cell: impl Fn(usize, usize, T) -> U + Sync,
) -> Result<Dense<U>> {
    // The transpose of `y` has an offset for each column.
    let narrow = few_columns(y)?
        .map(|used| Ok::<_, Error>((only_columns(x, &used)?, only_columns(y, &used)?)))
        .transpose()?;
    let (x, y) = narrow.as_ref().map_or((x, y), |(x, y)| (x, y));
    let (mut k, identity) = (Dense::filled(x.rows(), y.rows(), U::ZERO)?, semiring.identity());
    let mut first = 0;
    for panel in matmul_panels(x, &transpose(y)?, semiring, &Default::default(), PANEL_BYTES)? {
        let panel = panel?;
        k.for_each_row(first..first + panel.rows(), |row, cells| {
            let (columns, dots) = panel.entries(row - first);
            let mut dots = columns.iter().zip(dots).peekable();
            for (column, value) in cells.iter_mut().enumerate() {
                let dot = dots.next_if(|(at, _)| **at as usize == column);
                *value = cell(row, column, dot.map_or(identity, |(_, &dot)| dot));
            }
        });
        first += panel.rows();
    }
    Ok(k)
}

/// The matrix of these columns alone, which are in order.
fn only_columns<T: Scalar>(matrix: &Csr<T>, columns: &[u32]) -> Result<Csr<T>> {
    let kept = matrix.triplets().filter_map(|(row, column, value)| {
        Some((row, columns.binary_search(&column).ok()? as u32, value))
    });
    Csr::from_triplets(matrix.rows(), columns.len(), kept)
}

/// Each row's sum of squares.
fn squares(x: &Csr<f64>) -> Result<Vec<f64>> {
    let square = |row| x.entries(row).1.iter().fold(0.0, |sum, value| sum + value * value);
    let mut squares = try_with_capacity(x.rows())?;
    squares.par_extend((0..x.rows()).into_par_iter().map(square));
    Ok(squares)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_kernel_has_its_meaning_also_for_empty_and_zero_rows() {
        let (x, y) = (Csr::<f64>::from_picture("3 4; . ."), Csr::from_picture("3 4; . -2; 0 ."));
        for (kernel, expected) in [
            (GramKernel::Linear, [25.0, -8.0, 0.0, 0.0, 0.0, 0.0]),
            (GramKernel::Cosine, [1.0, -0.8, 0.0, 0.0, 0.0, 0.0]),
            (
                GramKernel::Polynomial { gamma: 1.0, coef0: 2.0, degree: 3 },
                [19683.0, -216.0, 8.0, 8.0, 8.0, 8.0],
            ),
            (GramKernel::Rbf { gamma: 0.5 }, [0.0, -22.5, -12.5, -12.5, -2.0, 0.0].map(f64::exp)),
        ] {
            let k = gram(&x, &y, kernel, &Semiring::PLUS_TIMES).unwrap();
            assert_eq!(k, Dense::new(2, 3, expected.into()).unwrap(), "{kernel:?}");
        }
    }

    #[test]
    fn columns_that_are_not_in_use_cost_nothing_and_those_of_one_side_still_count_in_its_norm() {
        let row = |entries: &[(u32, f64)]| {
            let triplets = entries.iter().map(|&(column, value)| (0, column, value));
            Csr::from_triplets(1, u32::MAX as usize, triplets).unwrap()
        };
        let (x, y) = (row(&[(5, 3.0), (4_000_000_000, 4.0)]), row(&[(4_000_000_000, 2.0)]));
        for (x, y) in [(&x, &y), (&y, &x)] {
            let k = gram(x, y, GramKernel::Cosine, &Semiring::PLUS_TIMES).unwrap();
            assert_eq!(k.values(), [0.8]);
        }
    }

    #[test]
    fn rows_that_share_no_column_give_the_identity() {
        let x = Csr::<u32>::from_picture("1 .; . 4000000000");
        let k = gram(&x, &x, GramKernel::Linear, &"min-first".parse().unwrap()).unwrap();
        assert_eq!(k.values(), [1, u32::MAX, u32::MAX, 4_000_000_000]);
    }

    #[test]
    fn unequal_widths_and_kernels_of_integers_are_refused() {
        let (x, y) = (Csr::<i32>::from_picture("1 2"), Csr::from_picture("1 2 3"));
        let unequal = gram(&x, &y, GramKernel::Linear, &Semiring::PLUS_TIMES);
        assert!(matches!(unequal, Err(Error::InnerSizes { left: (1, 2), right: (3, 1) })));
        let cosine = gram(&x, &x, GramKernel::Cosine, &Semiring::PLUS_TIMES);
        assert!(matches!(cosine, Err(Error::InvalidArgument(_))));
    }
}
