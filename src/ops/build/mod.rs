//! Builds a matrix from triplets: a stable sort by column, then by row, then a fold of the repeats.

mod triplets;

pub use triplets::Triplets;

use super::select::select_by;
use crate::backend::{Binding, Item, Kernel, Variant, source};
use crate::host::HostMatrix;
use crate::matrix::device_csr::DeviceCsr;
use crate::matrix::device_dense::DeviceDense;
use crate::matrix::device_matrix::Rows;
use crate::matrix::roles::{C, X};
use crate::matrix::{Batches, Extent};
use crate::primitives::convert::of_keys;
use crate::primitives::formula::with_formula;
use crate::primitives::kept::KEPT;
use crate::primitives::sort::{Sorted, sort};
use crate::primitives::{INTEGERS, LANES};
use crate::resident::Resident;
use crate::runtime::{Arguments, Job, Lease, Purpose};
use crate::value::expression::checked;
use crate::{
    Context, Csr, Error, Expression, Hypersparse, IntoExpression, Matrix, Pending, Result, Scalar,
    ScalarKind,
};

/// With more rows than this for each triplet, offsets for all of them would outweigh the entries.
const HYPERSPARSE_ROWS: u64 = 16;

const ORIGINS: Binding = Binding::read("origins", Item::Word);

static KEYS: Kernel = Kernel {
    name: "build_keys",
    parameters: &[&X.parameters(), &["entries", "bound", "has_origins"]],
    bindings: &[&[
        Binding::read(X.values, Item::Word),
        ORIGINS,
        Binding::write("keys", Item::Word),
        Binding::write("stray", Item::AtomicWord),
    ]],
    constants: &[],
    sources: &[source!("build/keys")],
};

static HEADS: Kernel = Kernel {
    name: "build_heads",
    parameters: &[&["entries", C.columns]],
    bindings: &[&[
        Binding::read("keys", Item::Word),
        Binding::read("row_origins", Item::Word),
        Binding::read("column_keys", Item::Word),
        Binding::read("column_origins", Item::Word),
        C.write()[0],
        Binding::write("starts", Item::Word),
        Binding::write("origins", Item::Word),
    ]],
    constants: &[],
    sources: &[KEPT, source!("build/heads")],
};

static FOLD: Kernel = Kernel {
    name: "build_fold",
    parameters: &[&X.parameters(), &["entries", "triplets", "done", "turns"]],
    bindings: &[&[
        Binding::read(X.values, Item::Value),
        ORIGINS,
        Binding::read("starts", Item::Word),
        C.write()[1],
        Binding::write("longest", Item::AtomicWord),
    ]],
    constants: &[&[("ITEMS", 8)]],
    sources: &[INTEGERS, source!("build/fold")],
};

impl Context {
    /// A matrix from triplets in any order, sorted on the device. The repeats of a cell are
    /// combined in the order given: in `op`, `a` is the value so far and `b` the next.
    ///
    /// The matrix is hypersparse if it has far more rows than triplets, and else sparse. A triplet
    /// outside its shape is an [`Error::InvalidMatrix`].
    ///
    /// ```
    /// use wgsparse::{Context, Csr, Operator, Triplets};
    ///
    /// let gpu = Context::open().wait()?;
    /// let triplets = Triplets::on_host(&[1, 0, 1], &[2, 0, 2], &[5.0f32, 1.0, 0.5]);
    /// let a = gpu.matrix_from_triplets(2, 3, triplets, Operator::Plus).wait()?;
    /// assert_eq!(a.download().wait()?, Csr::from_triplets(2, 3, [(0, 0, 1.0), (1, 2, 5.5)])?);
    /// # Ok::<(), wgsparse::Error>(())
    /// ```
    #[doc(alias = "build", alias = "assemble", alias = "coo")]
    pub fn matrix_from_triplets<'a, T: Scalar>(
        &'a self,
        rows: usize,
        cols: usize,
        triplets: Triplets<'a, T>,
        op: impl IntoExpression,
    ) -> Pending<'a, Matrix<T>> {
        let op = checked(op, T::KIND);
        Pending::new(async move {
            let op = op?;
            Csr::<T>::check_shape(rows as u64, cols as u64)?;
            let Resident::Device(device, ()) = &self.engine else {
                let batches = Csr::gather(rows, cols, triplets.listed()?)?;
                return Matrix::from_host(move || on_host((rows, cols), batches, &op)).await;
            };
            let job = &mut Job::new(device);
            let [row_indices, column_indices, values] = triplets.resident(job)?;
            let shape = (rows as u32, cols as u32);
            let (runs, origins) = runs(job, [&row_indices, &column_indices], shape).await?;
            let csr = fold(job, &runs.csr, &origins, &values, &op).await?;
            Ok(Matrix::new(device, runs.with(csr)))
        })
    }
}

pub(super) fn on_host<T: Scalar>(
    (rows, cols): (usize, usize),
    batches: Batches<T>,
    op: &Expression,
) -> Result<HostMatrix> {
    let fold = |_, _, first, later: &[T]| Ok(later.iter().fold(first, |a, &b| op.apply(a, b)));
    let triplets: usize = batches.iter().map(Vec::len).sum();
    Ok(match rows as u64 > HYPERSPARSE_ROWS * triplets as u64 {
        true => (&Hypersparse::assemble(rows, cols, batches, fold)?).into(),
        false => (&Csr::assemble(rows, cols, batches, fold)?).into(),
    })
}

/// The pattern, whose values say where each entry's run starts among the sorted triplets; and the
/// place that each of those had before.
pub(super) async fn runs(
    job: &mut Job,
    indices: [&DeviceDense; 2],
    shape: (u32, u32),
) -> Result<(Rows, Lease)> {
    let (length, stray) = (indices[0].rows, job.zeroed_words(1)?);
    let by_column = sorted(job, indices[1], shape.1, None, &stray)?;
    let by_row = sorted(job, indices[0], shape.0, Some(&by_column.origins), &stray)?;
    if let stray @ 1.. = job.read_now(&stray, 1).await?[0] {
        let words = indices.map(|x| (x, x.first + !stray * x.stride));
        let tickets = words.map(|(x, word)| job.read(&x.values, word..word + 1));
        job.finish().await?;
        let [row, column] = tickets.map(|ticket| job.redeem(ticket)[0]);
        return Err(Error::outside((row, column), (shape.0 as usize, shape.1 as usize)));
    }

    let is_hypersparse = u64::from(shape.0) > HYPERSPARSE_ROWS * u64::from(length)
        || DeviceCsr::sizes(&job.device, ScalarKind::U32, shape.0, length.into()).is_err();
    let entries = Extent { total: length.into(), greatest: length };
    let all = of_keys(job, &by_row.keys, ScalarKind::U32, shape, entries, is_hypersparse).await?;
    let origins = job.scratch_words(length)?;
    let arguments = (all.csr.bind(&C, Arguments::default()).word("entries", length))
        .buffer("keys", &by_row.keys)
        .buffer("row_origins", &by_row.origins)
        .buffer("column_keys", &by_column.keys)
        .buffer("column_origins", &by_column.origins)
        .buffer("starts", &all.csr.values)
        .buffer("origins", &origins);
    Ok((select_by(job, &all, &Variant::new(&HEADS, LANES), arguments).await?, origins))
}

/// Sorts the indices, taken in the order of `origins`, and notes the first that is not below `bound`.
fn sorted(
    job: &mut Job,
    indices: &DeviceDense,
    bound: u32,
    origins: Option<&Lease>,
    stray: &Lease,
) -> Result<Sorted> {
    let keys = job.scratch_words(indices.rows)?;
    let arguments = (indices.bind(&X, Arguments::default()).word("entries", indices.rows))
        .optional(("origins", "has_origins"), origins, &indices.values)
        .word("bound", bound)
        .buffer("keys", &keys)
        .buffer("stray", stray);
    job.launch_lanes(&Variant::new(&KEYS, LANES), indices.rows, &arguments)?;
    sort(job, &keys, 0, indices.rows, bound)
}

/// The pattern of `runs` with its values, finished. Long runs take several submits.
async fn fold(
    job: &mut Job,
    runs: &DeviceCsr,
    origins: &Lease,
    x: &DeviceDense,
    op: &Expression,
) -> Result<DeviceCsr> {
    let values = DeviceDense::allocate(job, x.kind, (runs.nnz, 1), Purpose::Result)?.values;
    let (variant, longest) = (with_formula(&FOLD, x.kind, op), job.zeroed_words(1)?);
    let turns =
        job.device.tuning.submit_products.div_ceil(job.device.tuning.fold_turn_products) as u32;
    let arguments =
        (x.bind(&X, Arguments::default()).word("triplets", x.rows).word("turns", turns))
            .word("entries", runs.nnz)
            .buffer("origins", origins)
            .buffer("starts", &runs.values)
            .buffer(C.values, &values)
            .buffer("longest", &longest);
    job.launch_lanes(&variant, runs.nnz, &arguments.clone().word("done", 0))?;
    let longest = job.read_now(&longest, 1).await?[0];
    for done in (turns..longest).step_by(turns as usize) {
        job.launch_lanes(&variant, runs.nnz, &arguments.clone().word("done", done))?;
        job.finish().await?;
    }
    Ok(DeviceCsr { kind: x.kind, values, ..runs.clone() })
}

pub(crate) fn variants(kind: ScalarKind, op: &Expression) -> Vec<Variant> {
    vec![Variant::new(&KEYS, LANES), Variant::new(&HEADS, LANES), with_formula(&FOLD, kind, op)]
}
