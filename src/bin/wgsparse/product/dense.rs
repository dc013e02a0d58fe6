//! A product whose result is dense, as one sparse-times-dense product for each [tile](crate::tiles).
//!
//! With a dense B, a panel is A times some columns of B. Otherwise it is the transpose of some rows
//! of Bᵀ times Aᵀ.

use std::ops::Range;
use std::rc::Rc;
use std::time::Duration;

use wgsparse::{Csr, Dense, DenseMatrix, Matrix, Scalar, Semiring, reference};

use super::Problem;
use crate::allocate::try_with_capacity;
use crate::engine::Engine;
use crate::failure::{Failure, Result};
use crate::measurement::{Size, Work};
use crate::operand::shared_rows;
use crate::progress::Progress;
use crate::run::{Columns, Panel, Stream, dense_size};
use crate::tiles::{column_panels, join, row_blocks};

pub struct Product<T> {
    size: Size,
    semiring: Semiring,
    is_transposed: bool,
    factors: Factors<T>,
}

/// The sparse and the dense factor of each tile of each panel.
type Pairs<S, D> = Vec<Vec<(S, D)>>;

enum Factors<T> {
    Host(Pairs<Rc<Csr<T>>, Rc<Dense<T>>>),
    Device(Pairs<Matrix<T>, DenseMatrix<T>>),
}

impl<T: Scalar> Product<T> {
    pub fn new(engine: &Engine, problem: &Problem<T>, memory: Option<u64>) -> Result<Self> {
        let (args, (rows, cols), is_transposed) =
            (problem.args, problem.shape, !problem.b.is_dense);
        let _progress = Progress::new("preparing");
        let factors = match engine {
            Engine::Host => Factors::Host(factors(engine, problem, memory, Ok, |x| Ok(x.into()))?),
            Engine::Device(gpu) => Factors::Device(factors(
                engine,
                problem,
                memory,
                |a| gpu.upload(&a),
                |x| gpu.upload_dense(&x),
            )?),
        };
        let semiring =
            if is_transposed { args.arithmetic.mirrored()? } else { problem.semiring.clone() };
        Ok(Self { size: dense_size(rows, cols), semiring, is_transposed, factors })
    }

    pub fn start(&self, time_kernels: bool) -> Stream<'_, Columns<T>> {
        let mut places = 0..;
        Stream::new(self.size, Duration::ZERO, Work::default(), move |work| {
            let place = places.next().expect("the range has no end");
            match &self.factors {
                Factors::Host(factors) => {
                    let Some(factors) = factors.get(place) else { return Ok(None) };
                    let tiles = factors.iter().map(|(a, x)| {
                        work.products += a.nnz() as u64 * x.cols() as u64;
                        reference::matmul_dense(a, x, &self.semiring)
                    });
                    let cells = join(tiles.collect::<Result<_, _>>()?, self.is_transposed)?;
                    Ok(Some(Panel::on_host(cells, self.is_transposed)))
                }
                Factors::Device(factors) => {
                    let Some(factors) = factors.get(place) else { return Ok(None) };
                    let mut tiles = Vec::new();
                    for (a, x) in factors {
                        let product = a.matmul_dense(x).semiring(self.semiring.clone());
                        let (tile, report) =
                            product.time_kernels(time_kernels).reported().wait()?;
                        work.add(&report);
                        tiles.push(tile);
                    }
                    Ok(Some(Panel::on_device(tiles, self.is_transposed)))
                }
            }
        })
    }
}

/// The factors of every tile, each put in place once by `sparse` or `dense`.
fn factors<T: Scalar, S: Clone, D: Clone>(
    engine: &Engine,
    Problem { args, a, b, shape, .. }: &Problem<T>,
    memory: Option<u64>,
    sparse: impl Fn(Rc<Csr<T>>) -> wgsparse::Result<S>,
    dense: impl Fn(Dense<T>) -> wgsparse::Result<D>,
) -> Result<Pairs<S, D>> {
    let (of_a, of_b) =
        (|cause| Failure::named(&a.name, cause), |cause| Failure::named(&b.name, cause));
    let panels = column_panels::<T>(engine, memory, *shape, b.matrix.nnz());
    if b.is_dense {
        let (a, b) = (a.oriented(args.transpose_a)?, b.oriented(args.transpose_b)?);
        let put = &mut |rows| sparse(shared_rows(&a, rows)?).map_err(of_a);
        let blocks = row_blocks::<T, _>(engine, 0..shape.0, put)?;
        let tiles = |cut| {
            let right = dense(columns(&b, cut)?).map_err(of_b)?;
            Ok(blocks.iter().map(|left| (left.clone(), right.clone())).collect())
        };
        panels.map(tiles).collect()
    } else {
        let (a, b) = (a.oriented(!args.transpose_a)?, b.oriented(!args.transpose_b)?);
        let put = &mut |rows| dense(columns(&a, rows)?).map_err(of_a);
        let blocks = row_blocks::<T, _>(engine, 0..shape.0, put)?;
        let tiles = |cut| {
            let left = sparse(shared_rows(&b, cut)?).map_err(of_b)?;
            Ok(blocks.iter().map(|right| (left.clone(), right.clone())).collect())
        };
        panels.map(tiles).collect()
    }
}

/// Some columns of a matrix whose every cell is an entry.
fn columns<T: Scalar>(full: &Csr<T>, cut: Range<usize>) -> Result<Dense<T>> {
    let mut cells = try_with_capacity(full.rows() * cut.len())?;
    for row in full.values().chunks(full.cols().max(1)) {
        cells.extend(&row[cut.clone()]);
    }
    Ok(Dense::new(full.rows(), cut.len(), cells)?)
}
