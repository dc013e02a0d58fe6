//! Counts triangles: the graph's edges, each pointing to its end of higher degree, are a matrix L
//! with no long row, and the count is the total of L·Lᵀ under the mask L.

use super::combine::{Located, union};
use super::reduce::total;
use super::select::select_by;
use crate::backend::{Kernel, Variant, source};
use crate::host::{Axis, HostMatrix};
use crate::matrix::device_csr::DeviceCsr;
use crate::matrix::device_matrix::{DeviceMatrix, Rows};
use crate::matrix::roles::{A, ROW_SEARCH};
use crate::ops::transpose::transpose_any;
use crate::pending::on_host;
use crate::primitives::LANES;
use crate::primitives::convert::{self, onto_stored_rows};
use crate::primitives::kept::KEPT;
use crate::resident::Resident;
use crate::runtime::{Job, Purpose};
use crate::value::by_kind;
use crate::{
    Error, Matrix, Method, Pending, Report, Result, ScalarKind, Semiring, ValueType, reference,
};

static ORIENT: Kernel = Kernel {
    name: "triangles_orient",
    parameters: &[&[A.columns]],
    bindings: &[],
    constants: &[],
    sources: &[KEPT, ROW_SEARCH, source!("triangles/orient")],
};

impl<T: ValueType> Matrix<T> {
    /// Counts the triangles of the undirected graph with an edge for each entry of this square
    /// matrix. Values, directions and the diagonal do not matter.
    ///
    /// ```
    /// use wgsparse::{Context, Csr};
    ///
    /// let gpu = Context::open().wait()?;
    /// let edges = [(0, 1), (1, 2), (2, 0), (2, 3)].map(|(from, to)| (from, to, true));
    /// assert_eq!(gpu.upload(&Csr::from_triplets(4, 4, edges)?)?.triangles().wait()?, 1);
    /// # Ok::<(), wgsparse::Error>(())
    /// ```
    pub fn triangles(&self) -> Triangles<'_, T> {
        Triangles { graph: self, method: Method::default(), is_timed: false }
    }
}

/// A count of triangles that has not run yet. Set its options, then [`wait`](Triangles::wait) for it
/// or `.await` it.
#[derive(Debug)]
#[must_use = "nothing happens until this is awaited or waited for"]
pub struct Triangles<'a, T> {
    graph: &'a Matrix<T>,
    method: Method,
    is_timed: bool,
}

impl<'a, T: ValueType> Triangles<'a, T> {
    /// The method of the masked product; [`Method::Auto`] unless set.
    pub fn method(self, method: Method) -> Self {
        Self { method, ..self }
    }

    /// Puts each kernel's time in the [`Report`], which slows the count a little.
    pub fn time_kernels(self, is_timed: bool) -> Self {
        Self { is_timed, ..self }
    }

    /// Blocks until the count is known.
    #[cfg(not(target_arch = "wasm32"))]
    pub fn wait(self) -> Result<u64> {
        self.into_future().wait()
    }

    /// The count, with a report on all the work.
    pub fn reported(self) -> Pending<'a, (u64, Report)> {
        let Self { graph, method, is_timed } = self;
        Pending::new(async move {
            Error::check_shape("adjacency matrix", graph.shape(), (graph.rows(), graph.rows()))?;
            let (device, graph) = match graph.resident.clone() {
                Resident::Host(graph) => return on_host(move || count_on_host(&graph)).await,
                Resident::Device(device, graph) => (device, graph),
            };
            let job = &mut Job::with(&device, None, is_timed);
            let l = Matrix::<u32>::new(&device, oriented(job, &graph).await?);
            let mut report = job.take_report();
            let product = l.matmul(l.t()).mask(&l).semiring(Semiring::PLUS_PAIR);
            let (closed, later) = product.method(method).time_kernels(is_timed).reported().await?;
            report.absorb(later);
            let count = total(job, closed.resident.on(&device)?).await?;
            report.append(job.take_report());
            Ok((count, report))
        })
    }
}

impl<'a, T: ValueType> IntoFuture for Triangles<'a, T> {
    type Output = Result<u64>;
    type IntoFuture = Pending<'a, u64>;

    fn into_future(self) -> Self::IntoFuture {
        Pending::new(async { Ok(self.reported().await?.0) })
    }
}

/// The host multiplies once for each triangle.
fn count_on_host(graph: &HostMatrix) -> Result<(u64, Report)> {
    let vertices = Axis::of(graph.rows, &[(graph, false), (graph, true)])?;
    let graph = graph.squeezed([&vertices; 2])?;
    let count = by_kind!(graph.kind(), T => reference::triangles(&graph.stored_rows::<T>()?)?);
    Ok((count, Report::of_products(count)))
}

/// L, with arbitrary `u32` values. A hypersparse graph loses the vertices that have no edge.
async fn oriented(job: &mut Job, graph: &DeviceMatrix) -> Result<Rows> {
    let symmetric = symmetric(job, graph).await?;
    let a = Rows::from(onto_stored_rows(job, &symmetric.csr, &symmetric).await?);
    select_by(job, &a, &Variant::new(&ORIENT, LANES), a.arguments()).await
}

async fn symmetric(job: &mut Job, graph: &DeviceMatrix) -> Result<Rows> {
    let a = convert::rows(job, graph).await?;
    // No value is looked at, so any scalar's words will do.
    let a = a.with(DeviceCsr { kind: ScalarKind::U32, ..a.csr.clone() });
    let transposed = transpose_any(job, &a.clone().into(), Purpose::Scratch).await?;
    let transposed = convert::rows(job, &transposed).await?;
    let located = Located::new(job, &a, &transposed)?;
    union(job, located, &transposed).await
}

pub(crate) fn variants() -> Vec<Variant> {
    vec![Variant::new(&ORIENT, LANES)]
}
