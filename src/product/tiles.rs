//! A dense result in panels of rows, each cut into tiles that fit a binding.
//!
//! A tile comes from a *part* of the operand that gives the result its rows, and a part of the one that
//! gives its columns. Of a sparse operand a part is some rows, and of a dense one some columns.

use std::ops::Range;

use rayon::prelude::*;

use super::Factor;
use super::factor::Contents;
use super::gram::GramOptions;
use crate::allocate::try_filled;
use crate::host::{Axis, HostDense, HostMatrix, PANEL_BYTES};
use crate::matrix::device_dense::PACK;
use crate::ops::matmul::options::Options;
use crate::runtime::Runs;
use crate::value::by_kind;
use crate::{
    BackendKind, Context, Dense, DenseMatrix, Error, Matrix, Report, Result, Scalar, ScalarKind,
    Semiring, Value,
};

/// An operand as it is cut into parts.
pub(super) enum Uncut {
    Rows(HostMatrix),
    /// With whether the matrix is the transpose of the one whose columns are meant.
    Columns(HostDense, bool),
}

pub(super) enum Part {
    Rows(Matrix<Value>),
    Columns(DenseMatrix<Value>),
}

impl Uncut {
    fn length(&self) -> usize {
        match self {
            Self::Rows(matrix) => matrix.rows,
            Self::Columns(matrix, false) => matrix.shape.1,
            Self::Columns(matrix, true) => matrix.shape.0,
        }
    }

    /// Parts of at most this length, and shorter where the context does not take them.
    pub(super) fn cut(&self, context: &Context, most: usize) -> Result<Vec<Part>> {
        let (mut parts, mut runs) = (Vec::new(), Runs::of(0..self.length()).at_most(most));
        while let Some(run) = runs.next() {
            let part = match self {
                Self::Rows(matrix) => {
                    context.upload_untyped(matrix.slice_rows(run)?).map(Part::Rows)
                }
                Self::Columns(matrix, is_transposed) => {
                    let strip = by_kind!(matrix.values.kind, T => {
                        (&columns(&matrix.typed::<T>()?, *is_transposed, run)?).into()
                    });
                    context.upload_untyped_dense(strip).map(Part::Columns)
                }
            };
            parts.extend(runs.settle(part)?);
        }
        Ok(parts)
    }
}

impl Part {
    pub(super) fn into_rows(self) -> Option<Matrix<Value>> {
        match self {
            Self::Rows(matrix) => Some(matrix),
            Self::Columns(_) => None,
        }
    }

    pub(super) fn length(&self) -> usize {
        match self {
            Self::Rows(matrix) => matrix.rows(),
            Self::Columns(matrix) => matrix.cols(),
        }
    }
}

pub(super) struct Tiles {
    /// One for each panel.
    pub down: Vec<Part>,
    /// One for each tile of a panel.
    across: Vec<Part>,
    /// A product of a sparse and a dense part reads only the semiring.
    options: GramOptions,
}

/// One tile, and whether it is the transpose of what the panel has.
pub(super) type Tile = (DenseMatrix<Value>, bool);

impl Tiles {
    /// For a product with a dense operand, or with `by_columns` its transpose.
    pub(super) fn of_product(
        context: &Context,
        [a, b]: [Factor; 2],
        options: &Options,
        by_columns: bool,
    ) -> Result<Self> {
        // With no dense B, the transpose is Bᵀ times the dense Aᵀ.
        let (kind, is_mirrored) = (a.kind(), !b.is_dense());
        let (sparse, dense, semiring): (_, _, Semiring) = match is_mirrored {
            true => (b.t(), a.t(), options.semiring.mirrored()?),
            false => (a, b, options.semiring.clone()),
        };
        let Contents::Dense(cells) = dense.contents()? else {
            return Err(Error::InvalidArgument("a dense product needs a dense operand".into()));
        };
        let cells = Uncut::Columns(cells, dense.is_transposed);
        let options = GramOptions { semiring, cap: options.cap, ..GramOptions::default() };
        let rows = match sparse.shape() {
            // No value bounds the inner size of a result with no cells.
            (rows, _) if rows == 0 || cells.length() == 0 => {
                return Ok(Self { down: Vec::new(), across: Vec::new(), options });
            }
            (rows, inner) => {
                let axes = [&Axis::whole(rows), &Axis::whole(inner)];
                Uncut::Rows(sparse.operand()?.squeezed(axes)?.by_rows()?)
            }
        };
        let [down, across] = if is_mirrored == by_columns { [rows, cells] } else { [cells, rows] };
        // A tile may have these as its rows, each padded to a pack.
        let across = across.cut(context, cells_in(context, kind) / PACK as usize)?;
        Self::new(context, kind, &down, across, options)
    }

    /// Cuts `down` so that each of its tiles fits a binding, and each panel half of the cap. The other
    /// half is for scratch.
    pub(super) fn new(
        context: &Context,
        kind: ScalarKind,
        down: &Uncut,
        across: Vec<Part>,
        options: GramOptions,
    ) -> Result<Self> {
        let padded = || across.iter().map(|part| part.length().next_multiple_of(PACK as usize));
        let panel_bytes = match context.device_info().backend() {
            BackendKind::Host => options.cap.unwrap_or(PANEL_BYTES),
            BackendKind::Wgpu | BackendKind::Cuda => options.cap.unwrap_or(u64::MAX) / 2,
        };
        let by_cap = panel_bytes / kind.bytes() / padded().sum::<usize>().max(1) as u64;
        let most = cells_in(context, kind) / padded().max().unwrap_or(1);
        let most = match most.min(by_cap.try_into().unwrap_or(usize::MAX)) {
            few @ 0..4 => few.min(2),
            many => many - many % PACK as usize,
        };
        Ok(Self { down: down.cut(context, most)?, across, options })
    }

    /// The tiles of one panel.
    pub(super) async fn panel(
        &self,
        part: &Part,
        is_timed: bool,
        report: &mut Report,
    ) -> Result<Vec<Tile>> {
        let (mut tiles, mut in_use) = (Vec::new(), 0);
        for other in &self.across {
            let (tile, work) = match (part, other) {
                (Part::Rows(x), Part::Rows(y)) => {
                    self.options.gram([x, y], in_use, is_timed).reported().await?
                }
                (Part::Rows(a), Part::Columns(x)) | (Part::Columns(x), Part::Rows(a)) => {
                    let product = a.matmul_dense(x).semiring(self.options.semiring.clone());
                    product.time_kernels(is_timed).reported().await?
                }
                (Part::Columns(_), Part::Columns(_)) => {
                    return Err(Error::InvalidArgument("a tile needs a sparse operand".into()));
                }
            };
            in_use += tile.rows() as u64 * tile.stride_bytes();
            report.absorb(work);
            tiles.push((tile, matches!(part, Part::Columns(_))));
        }
        Ok(tiles)
    }
}

/// The values that one binding holds, in whole packs.
pub(super) fn cells_in(context: &Context, kind: ScalarKind) -> usize {
    let packs = context.device_info().max_binding_bytes() / kind.bytes() / u64::from(PACK);
    (packs * u64::from(PACK)).try_into().unwrap_or(usize::MAX)
}

/// Some columns of a matrix or of its transpose.
fn columns<T: Scalar>(
    matrix: &Dense<T>,
    is_transposed: bool,
    run: Range<usize>,
) -> Result<Dense<T>> {
    let rows = if is_transposed { matrix.cols() } else { matrix.rows() };
    side_by_side(rows, &[(matrix.clone(), is_transposed, run)])
}

/// The matrix of so many rows that has these columns of each matrix or its transpose, in turn.
pub(super) fn side_by_side<T: Scalar>(
    rows: usize,
    pieces: &[(Dense<T>, bool, Range<usize>)],
) -> Result<Dense<T>> {
    /// So many rows are transposed together, which share the cache lines that they read.
    const BAND: usize = 16;
    if let [(only, false, run)] = pieces
        && run.len() == only.cols()
    {
        return Ok(only.clone());
    }
    let cols = pieces.iter().map(|(.., run)| run.len()).sum::<usize>();
    let mut cells = try_filled(rows.saturating_mul(cols), T::ZERO)?;
    cells.par_chunks_mut(BAND * cols.max(1)).enumerate().for_each(|(band, cells)| {
        let (mut first, height) = (0, cells.len() / cols);
        for (piece, is_transposed, run) in pieces {
            let line = |index: usize| &piece.values()[index * piece.cols()..][..piece.cols()];
            if *is_transposed {
                for (column, source) in (first..).zip(run.clone()) {
                    let values = &line(source)[band * BAND..][..height];
                    values
                        .iter()
                        .enumerate()
                        .for_each(|(row, &value)| cells[row * cols + column] = value);
                }
            } else {
                for (row, cells) in (band * BAND..).zip(cells.chunks_mut(cols)) {
                    cells[first..][..run.len()].copy_from_slice(&line(row)[run.clone()]);
                }
            }
            first += run.len();
        }
    });
    Dense::new(rows, cols, cells)
}
