//! A product whose result is dense, as one sparse-times-dense product for each panel of its columns.
//!
//! With a dense B, a panel is A times some columns of B. Otherwise it is the transpose of some rows
//! of Bᵀ times Aᵀ.

use std::ops::Range;
use std::rc::Rc;
use std::time::Duration;

use wgsparse::{Csr, Dense, DenseMatrix, Matrix, Scalar, Semiring, reference};

use super::Problem;
use crate::allocate::try_with_capacity;
use crate::engine::{Engine, HOST_PANEL_BYTES};
use crate::failure::{Failure, Result};
use crate::measurement::{Size, Work};
use crate::progress::Progress;
use crate::run::{Columns, Panel, Stream, dense_size};

/// A device pads each row of a dense matrix to a multiple of this many values.
const PADDING: usize = 4;

pub struct Product<T> {
    size: Size,
    semiring: Semiring,
    is_transposed: bool,
    factors: Factors<T>,
}

/// The sparse and the dense factor of each panel.
type Pairs<S, D> = Vec<(S, D)>;

enum Factors<T> {
    Host(Pairs<Rc<Csr<T>>, Rc<Dense<T>>>),
    Device(Pairs<Matrix<T>, DenseMatrix<T>>),
}

impl<T: Scalar> Product<T> {
    pub fn new(engine: &Engine, problem: &Problem<T>, memory: Option<u64>) -> Result<Self> {
        let (args, (rows, cols), is_transposed) =
            (problem.args, problem.shape, !problem.b.is_dense);
        let _progress = Progress::new("preparing");
        let width = panel_width::<T>(engine, memory, rows, problem.b.matrix.nnz() / cols.max(1));
        let cuts =
            (0..cols).step_by(width).map(|first| first..cols.min(first.saturating_add(width)));
        let factors = match engine {
            Engine::Host => Factors::Host(factors(problem, cuts, Ok, |x| Ok(x.into()))?),
            Engine::Device(gpu) => Factors::Device(factors(
                problem,
                cuts,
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
                    let Some((a, x)) = factors.get(place) else { return Ok(None) };
                    work.products += a.nnz() as u64 * x.cols() as u64;
                    let cells = reference::matmul_dense(a, x, &self.semiring)?;
                    Ok(Some(Panel::on_host(cells, self.is_transposed)))
                }
                Factors::Device(factors) => {
                    let Some((a, x)) = factors.get(place) else { return Ok(None) };
                    let product = a.matmul_dense(x).semiring(self.semiring.clone());
                    let (cells, report) = product.time_kernels(time_kernels).reported().wait()?;
                    work.add(&report);
                    Ok(Some(Panel::on_device(cells, self.is_transposed)))
                }
            }
        })
    }
}

/// How many columns of the result, and of B with their mean entries, go at a time.
fn panel_width<T>(engine: &Engine, memory: Option<u64>, rows: usize, b_entries: usize) -> usize {
    let columns_in = |bytes: u64, length: usize| {
        let column = length.max(1).next_multiple_of(PADDING) as u64 * size_of::<T>().max(4) as u64;
        usize::try_from(bytes / column).unwrap_or(usize::MAX)
    };
    let width = match engine.context() {
        None => columns_in(memory.unwrap_or(HOST_PANEL_BYTES), rows),
        // The other half of a cap is for scratch.
        Some(gpu) => columns_in(gpu.device_info().max_binding_bytes(), rows.max(b_entries))
            .min(columns_in(memory.unwrap_or(u64::MAX) / 2, rows)),
    };
    (width - width % PADDING).max(1)
}

/// The factors of the panels with these columns, put in place by `sparse` and `dense`. The one that
/// they all share is put there once.
fn factors<T: Scalar, S: Clone, D: Clone>(
    Problem { args, a, b, .. }: &Problem<T>,
    cuts: impl Iterator<Item = Range<usize>>,
    sparse: impl Fn(Rc<Csr<T>>) -> wgsparse::Result<S>,
    dense: impl Fn(Dense<T>) -> wgsparse::Result<D>,
) -> Result<Pairs<S, D>> {
    let (of_a, of_b) =
        (|cause| Failure::named(&a.name, cause), |cause| Failure::named(&b.name, cause));
    if b.is_dense {
        let left = sparse(a.oriented(args.transpose_a)?).map_err(of_a)?;
        let right = b.oriented(args.transpose_b)?;
        cuts.map(|cut| Ok((left.clone(), dense(columns(&right, cut)?).map_err(of_b)?))).collect()
    } else {
        let right = a.oriented(!args.transpose_a)?;
        let right = dense(columns(&right, 0..right.cols())?).map_err(of_a)?;
        let left = b.oriented(!args.transpose_b)?;
        cuts.map(|cut| Ok((sparse(left.slice_rows(cut)?.into()).map_err(of_b)?, right.clone())))
            .collect()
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
