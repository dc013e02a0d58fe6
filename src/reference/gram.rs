//! Gram matrices: the sparse product spread over a dense one, then the kernel on each value.

use rayon::prelude::*;

use super::accumulator::few_columns;
use super::dot::merge;
use super::{matmul_panels, transpose};
use crate::allocate::try_with_capacity;
use crate::{Csr, Dense, Error, GramKernel, Result, Scalar, Semiring};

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
    // The transpose of `y` has an offset for each column.
    let mut k = match few_columns(y)? {
        Some(used) => dots(&only_columns(x, &used)?, &only_columns(y, &used)?, semiring)?,
        None => dots(x, y, semiring)?,
    };
    let (x_squares, y_squares) = (squared_norms(x)?, squared_norms(y)?);
    k.for_each_row(0..x.rows(), |row, values| {
        for (value, &y_square) in values.iter_mut().zip(&y_squares) {
            *value = T::from_f64(apply(kernel, value.to_f64(), x_squares[row], y_square));
        }
    });
    Ok(k)
}

/// The matrix of these columns alone, which are in order.
fn only_columns<T: Scalar>(matrix: &Csr<T>, columns: &[u32]) -> Result<Csr<T>> {
    let kept = matrix.triplets().filter_map(|(row, column, value)| {
        Some((row, columns.binary_search(&column).ok()? as u32, value))
    });
    Csr::from_triplets(matrix.rows(), columns.len(), kept)
}

fn dots<T: Scalar>(x: &Csr<T>, y: &Csr<T>, semiring: &Semiring) -> Result<Dense<T>> {
    let mut dots = Dense::filled(x.rows(), y.rows(), semiring.identity())?;
    let mut first = 0;
    for panel in matmul_panels(x, &transpose(y)?, semiring, &Default::default(), PANEL_BYTES)? {
        let panel = panel?;
        dots.for_each_row(first..first + panel.rows(), |row, dots| {
            let (columns, values) = panel.entries(row - first);
            columns.iter().zip(values).for_each(|(&column, &dot)| dots[column as usize] = dot);
        });
        first += panel.rows();
    }
    Ok(dots)
}

/// They round as the dot products do, so that a row's distance from itself is exactly 0.
fn squared_norms<T: Scalar>(x: &Csr<T>) -> Result<Vec<f64>> {
    let square = |row| merge(x.entries(row), x.entries(row), &Semiring::PLUS_TIMES);
    let mut squares = try_with_capacity(x.rows())?;
    squares.par_extend((0..x.rows()).into_par_iter().map(|row| square(row).map_or(0.0, T::to_f64)));
    Ok(squares)
}

fn apply(kernel: GramKernel, dot: f64, x_square: f64, y_square: f64) -> f64 {
    match kernel {
        GramKernel::Linear => dot,
        GramKernel::Cosine if x_square == 0.0 || y_square == 0.0 => 0.0,
        GramKernel::Cosine => dot / (x_square.sqrt() * y_square.sqrt()),
        GramKernel::Polynomial { gamma, coef0, degree } => {
            (gamma * dot + coef0).powf(degree.into())
        }
        GramKernel::Rbf { gamma } => {
            (-gamma * (x_square + y_square - 2.0 * dot).clamp(0.0, f64::INFINITY)).exp()
        }
    }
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
    fn a_squared_distance_that_rounds_below_zero_is_zero() {
        assert_eq!(apply(GramKernel::Rbf { gamma: 1.0 }, 1.5, 1.0, 1.0), 1.0);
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
