//! Gram matrices: each row is summed in a dense accumulator, and the kernel applied to each cell.

mod cosine;
mod rbf;

use std::ops::Range;

use cosine::{Cosine, near_one};
use rayon::prelude::*;
use rbf::Rbf;

use super::accumulator::Accumulator;
use super::arithmetic::with_arithmetic;
use super::gustavson::few_columns;
use super::{cast, transpose};
use crate::allocate::{try_filled, try_with_capacity};
use crate::value::scalar::convert;
use crate::watch::Stage;
use crate::{Csr, Dense, Error, GramKernel, Result, Scalar, Semiring};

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
    gram_rows(x, y, kernel, semiring)?(0..x.rows())
}

/// Computes any range of the rows of a Gram matrix.
pub(crate) type GramRows<T> = Box<dyn Fn(Range<usize>) -> Result<Dense<T>> + Send + Sync>;

/// Does what [`gram`] does only once, for arguments that have been checked.
pub(crate) fn gram_rows<T: Scalar>(
    x: &Csr<T>,
    y: &Csr<T>,
    kernel: GramKernel,
    semiring: &Semiring,
) -> Result<GramRows<T>> {
    // The functions magnify the error of a dot product, so even that is taken in `f64`.
    let wide = || Ok::<[Csr<f64>; 2], Error>([cast(x)?, cast(y)?]);
    match kernel {
        GramKernel::Linear => cells(x, y, semiring, |_, _, dot| dot),
        GramKernel::Polynomial { gamma, coef0, degree } => {
            let [x, y] = wide()?;
            let cell = move |_, _, dot: f64| convert((gamma * dot + coef0).powf(degree.into()));
            cells(&x, &y, semiring, cell)
        }
        GramKernel::Cosine => {
            let [x, y] = [near_one(x)?, near_one(y)?];
            let cosine = Cosine::new([&x, &y])?;
            cells(&x, &y, semiring, move |row, column, dot| convert(cosine.cell(row, column, dot)))
        }
        GramKernel::Rbf { gamma } => {
            let [x, y] = wide()?;
            let rbf = Rbf::new([x.clone(), y.clone()], gamma, T::KIND)?;
            cells(&x, &y, semiring, move |row, column, dot| convert(rbf.cell(row, column, dot)))
        }
    }
}

/// The rows of `cell` of each row's number in `x`, each in `y`, and their dot product.
fn cells<T: Scalar, U: Scalar>(
    x: &Csr<T>,
    y: &Csr<T>,
    semiring: &Semiring,
    cell: impl Fn(usize, usize, T) -> U + Send + Sync + 'static,
) -> Result<GramRows<U>> {
    // The transpose of `y` has an offset for each column.
    let (x, y_columns) = match few_columns(y)? {
        Some(used) => (only_columns(x, &used)?, transpose(&only_columns(y, &used)?)?),
        None => (x.clone(), transpose(y)?),
    };
    let (semiring, identity, cols) = (semiring.clone(), semiring.identity(), y.rows());
    Ok(Box::new(move |rows| {
        let mut k = try_filled(rows.len().saturating_mul(cols), U::ZERO)?;
        let stage = Stage::begin("multiplying", rows.len() as u64);
        let least_rows = rows.len() / (8 * rayon::current_num_threads());
        let chunks = k.par_chunks_mut(cols.max(1)).zip(rows.clone()).with_min_len(least_rows);
        let fill =
            |spare: &mut Option<Accumulator<T>>, (cells, row): (&mut [U], usize)| -> Result<()> {
                let sums = match spare {
                    Some(sums) => sums,
                    None => spare.insert(Accumulator::new(cols)?),
                };
                let (inners, values) = x.entries(row);
                for (&inner, &value) in inners.iter().zip(values) {
                    let (slots, others) = y_columns.entries(inner as usize);
                    with_arithmetic!(&semiring, |arithmetic| sums
                        .add::<false>(arithmetic, value, slots, others));
                }
                for (column, value) in cells.iter_mut().enumerate() {
                    *value = cell(row, column, sums.take(column as u32).unwrap_or(identity));
                }
                sums.drain(|_, _| ());
                stage.step(row)
            };
        chunks.try_for_each_init(|| None, fill)?;
        Dense::new(rows.len(), cols, k)
    }))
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
