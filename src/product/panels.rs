//! A whole job whose operands are on a context, and its result as a sequence of row panels.

use std::collections::VecDeque;
use std::slice::Iter;

use super::blocks::{Blocks, Cut};
use super::gram::GramBlocks;
use super::sparse::{Operands, Sparse};
use super::tiles::{Part, Tile, Tiles, side_by_side};
use super::{PanelStack, gather};
use crate::host::{Axes, HostDense, HostMatrix};
use crate::io::AnyMatrix;
use crate::resident::Resident;
use crate::value::by_kind;
use crate::{
    BackendKind, Context, Dense, Error, GramPanels, Matrix, Panels, Pending, Report, Result,
    Scalar, ScalarKind, Value,
};

/// The cap under which a result that is wanted whole is computed. On the host, panels would only add a copy.
pub(super) fn cap_for_whole(context: &Context, cap: Option<u64>) -> Option<u64> {
    if context.device_info().backend() == BackendKind::Host { Some(u64::MAX) } else { cap }
}

pub(super) enum Route {
    Sparse(Box<Sparse>),
    Tiles(Tiles),
    Gram(GramBlocks),
}

/// A [`Product`](crate::Product) or a [`GramProduct`](crate::GramProduct) whose operands are on a context.
///
/// ```
/// use wgsparse::{Context, Product, io};
///
/// let a = io::generate::<f32>("gen:grid5:100")?;
/// let prepared = Product::new(&a, &a).memory(256 << 10).prepare(&Context::open().wait()?).wait()?;
/// let (mut panels, mut entries) = (prepared.panels(false).wait()?, 0);
/// while let Some(panel) = panels.next_panel().wait()? {
///     entries += panel.download::<f32>().wait()?.values().len();
/// }
/// assert_eq!((panels.nnz(), entries), (128_004, 128_004));
/// # Ok::<(), wgsparse::Error>(())
/// ```
pub struct Prepared {
    route: Route,
    kind: ScalarKind,
    /// That of the result, which the panels make up unless they are of its transpose.
    shape: (usize, usize),
    is_transposed: bool,
    /// Those that the route does not count.
    products: u64,
}

impl Prepared {
    pub(super) fn new(
        route: Route,
        kind: ScalarKind,
        shape: (usize, usize),
        is_transposed: bool,
    ) -> Self {
        Self { route, kind, shape, is_transposed, products: 0 }
    }

    pub(super) fn with_products(self, products: u64) -> Self {
        Self { products, ..self }
    }

    /// The rows and the columns of the result, also where its panels are by columns.
    pub fn shape(&self) -> (usize, usize) {
        self.shape
    }

    /// The scalar of the result.
    pub fn kind(&self) -> ScalarKind {
        self.kind
    }

    /// Whether the result is dense.
    pub fn is_dense(&self) -> bool {
        !matches!(self.route, Route::Sparse(_))
    }

    /// Counts the result, whose panels are then computed as they are asked for. With `time_kernels`,
    /// the [report](ProductPanels::report) has each kernel's time.
    pub fn panels(&self, time_kernels: bool) -> Pending<'_, ProductPanels<'_>> {
        Pending::new(async move {
            let mut report = Report::of_products(self.products);
            let cells = self.shape.0 as u64 * self.shape.1 as u64;
            let (nnz, source) = match &self.route {
                Route::Sparse(sparse) => {
                    let Sparse { context, problem, operands } = &**sparse;
                    match operands {
                        Operands::Whole(whole) => {
                            let matmul = whole.matmul(context, problem).time_kernels(time_kernels);
                            let panels = matmul.panels().await?;
                            (panels.nnz(), Source::Whole(panels))
                        }
                        Operands::Blocks(blocks) => {
                            let counted =
                                blocks.count((context, problem), time_kernels, &mut report);
                            let (nnz, cuts) = counted.await?;
                            (nnz, Source::Blocks(sparse, blocks, cuts))
                        }
                    }
                }
                Route::Tiles(tiles) => (cells, Source::Tiles(tiles, tiles.down.iter())),
                Route::Gram(gram) => (cells, Source::Gram(gram, gram.blocks.iter(), None)),
            };
            Ok(ProductPanels {
                prepared: self,
                source,
                nnz,
                next_row: 0,
                is_timed: time_kernels,
                report,
            })
        })
    }

    /// The whole result, on the host. `T` must be its scalar.
    pub fn compute<T: Scalar>(&self) -> Pending<'_, AnyMatrix<T>> {
        Pending::new(async {
            Error::check_scalar("result", self.kind, T::KIND)?;
            let mut panels = self.panels(false).await?;
            let Route::Sparse(sparse) = &self.route else {
                let (rows, cols) = self.shape;
                let shape = if self.is_transposed { (cols, rows) } else { (rows, cols) };
                return gather::dense(&mut panels, shape).await.map(AnyMatrix::Dense);
            };
            let Axes { rows, cols, .. } = &sparse.problem.axes;
            let stack =
                PanelStack::<T>::new(rows.rank(rows.length), cols.rank(cols.length), panels.nnz)?;
            let whole = match sparse.context.engine {
                Resident::Host(_) => gather::sparse_from_host(&mut panels, stack).await?,
                Resident::Device(..) => gather::sparse_from_device(&mut panels, stack).await?,
            };
            HostMatrix::from(&whole).expanded([rows, cols], 0)?.download_any()
        })
    }

    /// Those of a sparse result.
    fn axes(&self) -> Option<&Axes> {
        match &self.route {
            Route::Sparse(sparse) => Some(&sparse.problem.axes),
            Route::Tiles(_) | Route::Gram(_) => None,
        }
    }
}

enum Source<'a> {
    Whole(Panels<'a, Value>),
    Blocks(&'a Sparse, &'a Blocks, VecDeque<Cut>),
    Tiles(&'a Tiles, Iter<'a, Part>),
    /// With the blocks to come, and the panels of the current one.
    Gram(&'a GramBlocks, Iter<'a, Matrix<Value>>, Option<GramPanels<Value>>),
}

/// A result that has been counted and comes a panel of rows at a time, from [`Prepared::panels`].
pub struct ProductPanels<'a> {
    prepared: &'a Prepared,
    source: Source<'a>,
    nnz: u64,
    /// Counts in the renumbered rows.
    next_row: usize,
    is_timed: bool,
    /// Of all the work that the source does not keep a report of.
    report: Report,
}

impl<'a> ProductPanels<'a> {
    /// The entries of the whole result. Every cell of a dense one counts.
    pub fn nnz(&self) -> u64 {
        self.nnz
    }

    /// The next rows of the result, or `None` after the last. Drop each panel before asking for the
    /// next to stay under the cap.
    pub fn next_panel(&mut self) -> Pending<'_, Option<Panel<'a>>> {
        Pending::new(async {
            let Some(contents) = self.next_contents().await? else { return Ok(None) };
            let panel = Panel { prepared: self.prepared, contents, first_row: self.next_row };
            self.next_row += panel.rows();
            Ok(Some(panel))
        })
    }

    async fn next_contents(&mut self) -> Result<Option<Contents>> {
        let (is_timed, report) = (self.is_timed, &mut self.report);
        Ok(match &mut self.source {
            Source::Whole(panels) => panels.next_panel().await?.map(Contents::Sparse),
            Source::Blocks(Sparse { context, problem, .. }, blocks, cuts) => {
                if let Some((rows, panel @ None)) = cuts.front_mut() {
                    let (again, work) =
                        blocks.panel((context, problem), rows.clone(), is_timed).await?;
                    report.append(work.without_buckets());
                    *panel = Some(again);
                }
                cuts.pop_front().and_then(|(_, panel)| panel).map(Contents::Sparse)
            }
            Source::Tiles(tiles, parts) => {
                let Some(part) = parts.clone().next() else { return Ok(None) };
                let panel = tiles.panel(part, is_timed, report).await?;
                parts.next().map(|part| Contents::Dense(part.length(), panel))
            }
            Source::Gram(gram, blocks, current) => loop {
                if let Some(panels) = current {
                    if let Some(panel) = panels.next_panel().await? {
                        break Some(Contents::Dense(panel.rows(), vec![(panel, false)]));
                    }
                    report.append(panels.report());
                    *current = None;
                }
                let Some(x) = blocks.clone().next() else { break None };
                *current = Some(gram.options.gram([x, &gram.y], 0, is_timed).panels().await?);
                blocks.next();
            },
        })
    }

    /// The products, the scratch and the kernels of all work so far.
    pub fn report(&self) -> Report {
        let mut report = self.report.clone();
        match &self.source {
            Source::Whole(panels) => report.absorb(panels.report()),
            Source::Gram(.., Some(panels)) => report.absorb(panels.report()),
            Source::Blocks(..) | Source::Tiles(..) | Source::Gram(.., None) => {}
        }
        report
    }
}

enum Contents {
    Sparse(Matrix<Value>),
    /// Its rows, and its tiles from left to right.
    Dense(usize, Vec<Tile>),
}

/// Consecutive rows of a result, which are on the context until they are downloaded.
pub struct Panel<'a> {
    prepared: &'a Prepared,
    contents: Contents,
    first_row: usize,
}

impl Panel<'_> {
    /// Its entries. Every cell of a dense panel counts.
    pub fn nnz(&self) -> u64 {
        match &self.contents {
            Contents::Sparse(matrix) => matrix.nnz() as u64,
            Contents::Dense(_, tiles) => {
                tiles.iter().map(|(tile, _)| tile.rows() as u64 * tile.cols() as u64).sum()
            }
        }
    }

    /// Copies it to the host. `T` must be the result's scalar. The panel of a sparse result is
    /// hypersparse if the result's rows are vast and nearly all empty.
    pub fn download<T: Scalar>(&self) -> Pending<'_, AnyMatrix<T>> {
        Pending::new(async {
            Error::check_scalar("result", self.prepared.kind, T::KIND)?;
            match (&self.contents, self.prepared.axes()) {
                (Contents::Dense(rows, tiles), _) => {
                    joined(*rows, tiles).await.map(AnyMatrix::Dense)
                }
                (Contents::Sparse(_), None) => self.renumbered().await?.download_any(),
                (Contents::Sparse(_), Some(Axes { rows, cols, .. })) => {
                    self.renumbered().await?.expanded([rows, cols], self.first_row)?.download_any()
                }
            }
        })
    }

    pub(super) fn is_on_host(&self) -> bool {
        match &self.contents {
            Contents::Sparse(matrix) => matrix.resident.on_host().is_ok(),
            Contents::Dense(_, tiles) => {
                tiles.iter().any(|(tile, _)| tile.resident.on_host().is_ok())
            }
        }
    }

    /// That of a sparse result, in the problem's own numbering.
    pub(super) fn into_sparse(self) -> Result<Matrix<Value>> {
        match self.contents {
            Contents::Sparse(matrix) => Ok(matrix),
            Contents::Dense(..) => Err(Error::InvalidArgument("the panel is dense".into())),
        }
    }

    pub(super) fn rows(&self) -> usize {
        match &self.contents {
            Contents::Sparse(matrix) => matrix.rows(),
            Contents::Dense(rows, _) => *rows,
        }
    }

    /// The panel on the host, in the problem's own numbering and with an offset for every row.
    pub(super) async fn renumbered(&self) -> Result<HostMatrix> {
        by_kind!(self.prepared.kind, T => match &self.contents {
            Contents::Sparse(matrix) => Ok((&matrix.typed::<T>()?.download().await?).into()),
            Contents::Dense(rows, tiles) => HostDense::from(&joined::<T>(*rows, tiles).await?).to_matrix(),
        })
    }
}

async fn joined<T: Scalar>(rows: usize, tiles: &[Tile]) -> Result<Dense<T>> {
    let mut pieces = Vec::new();
    for (tile, is_transposed) in tiles {
        let cols = if *is_transposed { tile.rows() } else { tile.cols() };
        pieces.push((tile.typed::<T>()?.download().await?, *is_transposed, 0..cols));
    }
    side_by_side(rows, &pieces)
}

macro_rules! short_debug {
    ($($type:ty => $name:literal,)*) => {$(
        impl std::fmt::Debug for $type {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.debug_struct($name).finish_non_exhaustive()
            }
        }
    )*};
}

short_debug! {
    Prepared => "Prepared",
    ProductPanels<'_> => "ProductPanels",
    Panel<'_> => "Panel",
}
