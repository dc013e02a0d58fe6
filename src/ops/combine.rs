//! The element-wise union and intersection. Each entry finds its own place in the other matrix by a
//! search, so a long row is no lane's burden.

use crate::backend::{Binding, Item, Kernel, Variant, source};
use crate::host::{Axis, HostMatrix};
use crate::matrix::Extent;
use crate::matrix::device_csr::DeviceCsr;
use crate::matrix::device_matrix::{DeviceMatrix, Rows};
use crate::matrix::roles::{A, B, C, NUMBERED_RIGHT, ROW_NUMBER};
use crate::primitives::compact::{PLACE, compact, count_kept};
use crate::primitives::convert::{self, of_keys};
use crate::primitives::formula::with_formula;
use crate::primitives::kept::{self, KEPT};
use crate::primitives::{INTEGERS, LANES};
use crate::resident::Resident;
use crate::runtime::{Arguments, Job, Lease, Purpose};
use crate::value::by_kind;
use crate::value::expression::checked;
use crate::{
    Error, Expression, IntoExpression, Matrix, Operator, Pending, Result, ValueType, reference,
};

const RANKS: Binding = Binding::read("ranks", Item::Word);

static LOCATE: Kernel = Kernel {
    name: "combine_locate",
    parameters: &[&[A.columns]],
    bindings: &[&[Binding::write("ranks", Item::Word)]],
    constants: &[],
    sources: &[INTEGERS, KEPT, ROW_NUMBER, NUMBERED_RIGHT, source!("combine/locate")],
};

static PAIR: Kernel = Kernel {
    name: "combine_pair",
    parameters: &[&["entries"]],
    bindings: &[&[
        A.read()[1],
        B.read()[1],
        RANKS,
        Binding::read("kept", Item::Word),
        C.write()[1],
    ]],
    constants: &[],
    sources: &[INTEGERS, source!("combine/pair")],
};

static MERGE_ROWS: Kernel = Kernel {
    name: "combine_merge_rows",
    parameters: &[&["skips_shared"]],
    bindings: &[&[RANKS, Binding::write("keys", Item::Word)]],
    constants: &[],
    sources: &[ROW_NUMBER, PLACE, source!("combine/merge")],
};

static MERGE: Kernel = Kernel {
    name: "combine_merge",
    parameters: &[&["entries", A.columns, C.columns, "skips_shared"]],
    bindings: &[&A.read(), &C.write(), &[RANKS]],
    constants: &[],
    sources: &[PLACE, source!("combine/merge")],
};

/// What a subtraction adds, for each value `a` of its right operand.
pub(crate) const NEGATED: &str = "-a";

impl<T: ValueType> Matrix<T> {
    /// The sum, where an absent entry is a zero. It has the entries and the format of a
    /// [`union`](Matrix::union), so values that cancel stay as a stored zero.
    ///
    /// ```
    /// use wgsparse::{Context, Csr};
    ///
    /// let gpu = Context::open().wait()?;
    /// let x = gpu.upload(&Csr::from_triplets(1, 3, [(0, 0, 1), (0, 1, 2)])?)?;
    /// let y = gpu.upload(&Csr::from_triplets(1, 3, [(0, 1, 30), (0, 2, 40)])?)?;
    /// assert_eq!(x.add(&y).wait()?.download().wait()?.values(), [1, 32, 40]);
    /// assert_eq!(x.subtract(&y).wait()?.download().wait()?.values(), [1, -28, -40]);
    /// # Ok::<(), wgsparse::Error>(())
    /// ```
    pub fn add<'a>(&'a self, other: &'a Self) -> Pending<'a, Matrix<T>> {
        self.union(other, Operator::Plus)
    }

    /// The difference, as [`Matrix::add`] gives the sum. For `bool` it is the exclusive or.
    pub fn subtract<'a>(&'a self, other: &'a Self) -> Pending<'a, Matrix<T>> {
        Pending::new(async {
            self.check_like(other)?;
            let negated = other.map(NEGATED, None).await?;
            self.union(&negated, reference::plus_negated(self.kind())).await
        })
    }

    /// An entry wherever either matrix has one: `op` of this one's `a` and the other's `b` where
    /// both do, and else the one value as it is. The result is hypersparse if both are, and else
    /// sparse. So `"a - b"` leaves a lone `b` positive, which [`Matrix::subtract`] does not.
    ///
    /// ```
    /// use wgsparse::{Context, Csr, Operator};
    ///
    /// let gpu = Context::open().wait()?;
    /// let x = gpu.upload(&Csr::from_triplets(1, 3, [(0, 0, 1), (0, 1, 2)])?)?;
    /// let y = gpu.upload(&Csr::from_triplets(1, 3, [(0, 1, 30), (0, 2, 40)])?)?;
    /// assert_eq!(x.union(&y, Operator::Plus).wait()?.download().wait()?.values(), [1, 32, 40]);
    /// assert_eq!(x.intersection(&y, "b - a").wait()?.download().wait()?.values(), [28]);
    /// # Ok::<(), wgsparse::Error>(())
    /// ```
    #[doc(alias = "ewise_add")]
    pub fn union<'a>(&'a self, other: &'a Self, op: impl IntoExpression) -> Pending<'a, Matrix<T>> {
        Pending::new(self.combined(other, checked(op, self.kind()), true))
    }

    /// An entry wherever both matrices have one: `op` of this one's `a` and the other's `b`. The
    /// work goes by this matrix's entries. The result is hypersparse if it is, and else sparse.
    #[doc(alias = "hadamard", alias = "ewise_mult")]
    pub fn intersection<'a>(
        &'a self,
        other: &'a Self,
        op: impl IntoExpression,
    ) -> Pending<'a, Matrix<T>> {
        Pending::new(self.combined(other, checked(op, self.kind()), false))
    }

    pub(super) fn check_like(&self, other: &Self) -> Result<()> {
        Error::check_scalar("second operand", other.kind(), self.kind())?;
        Error::check_shape("second operand", other.shape(), self.shape())
    }

    async fn combined(&self, other: &Self, op: Result<Expression>, is_union: bool) -> Result<Self> {
        let (op, both) = (op?, self.resident.with(&other.resident)?);
        self.check_like(other)?;
        let (device, (a, b)) = match both {
            Resident::Host((a, b)) => {
                return Matrix::from_host(move || on_host(&a, &b, op, is_union)).await;
            }
            Resident::Device(device, operands) => (device, operands),
        };
        let job = &mut Job::new(&device);
        let (a, b) = paired(job, &a, &b, &op).await?;
        let c = match is_union {
            true => union(job, a, &b).await?,
            false => a.matrix.with(compact(job, &a.matrix.csr, &a.shared, Purpose::Result).await?),
        };
        Ok(Matrix::new(&device, c))
    }
}

pub(super) fn on_host(
    a: &HostMatrix,
    b: &HostMatrix,
    op: Expression,
    is_union: bool,
) -> Result<HostMatrix> {
    let rows = match a.row_numbers.is_some() && (b.row_numbers.is_some() || !is_union) {
        true => Axis::of_indices(a.rows, a.used_rows().chain(b.used_rows()).map(|(row, _)| row))?,
        false => Axis::whole(a.rows),
    };
    let axes = [&rows, &Axis::whole(a.pattern.cols)];
    let c: HostMatrix = by_kind!(a.kind(), T => {
        let combine = if is_union { reference::union::<T> } else { reference::intersection::<T> };
        (&combine(&a.squeezed(axes)?.stored_rows()?, &b.squeezed(axes)?.stored_rows()?, op)?).into()
    });
    c.expanded(axes, 0)
}

/// `a`, located in `b` and with `op` applied where both have entries; and `b`.
async fn paired(
    job: &mut Job,
    a: &DeviceMatrix,
    b: &DeviceMatrix,
    op: &Expression,
) -> Result<(Located, Rows)> {
    let (a, b) = (convert::rows(job, a).await?, convert::rows(job, b).await?);
    let (located, kind) = (Located::new(job, &a, &b)?, a.csr.kind);
    let values = job.allocate(kind.bytes() * u64::from(a.csr.nnz), Purpose::Scratch)?;
    let arguments = b.csr.bind(&B, located.arguments()).buffer(C.values, &values);
    job.launch_lanes(&with_formula(&PAIR, kind, op), a.csr.nnz, &arguments)?;
    Ok((Located { matrix: a.with(DeviceCsr { values, ..a.csr.clone() }), ..located }, b))
}

/// A matrix whose entries have been looked for in another of its shape.
pub(super) struct Located {
    matrix: Rows,
    /// For each entry, how many of the other's lie in earlier cells.
    ranks: Lease,
    /// A bit for each entry, set if the other has one in the same cell.
    shared: Lease,
}

impl Located {
    pub(super) fn new(job: &mut Job, a: &Rows, b: &Rows) -> Result<Self> {
        let nnz = a.csr.nnz;
        let (ranks, shared) = (job.scratch_words(nnz)?, kept::none(job, nnz, Purpose::Scratch)?);
        let located = Self { matrix: a.clone(), ranks, shared };
        let arguments = b.bind_right(located.arguments());
        let workgroups = nnz.div_ceil(LANES);
        job.launch_long(&Variant::new(&LOCATE, LANES), workgroups, &arguments, 4 * u64::from(nnz))?;
        Ok(located)
    }

    fn arguments(&self) -> Arguments {
        self.matrix.arguments().buffer("ranks", &self.ranks).buffer("kept", &self.shared)
    }
}

/// The entries of `a`, which is located in `b`, and those of `b` in other cells; finished.
pub(super) async fn union(job: &mut Job, a: Located, b: &Rows) -> Result<Rows> {
    let b = Located::new(job, b, &a.matrix)?;
    let (mut sides, mut shared) = (Vec::new(), 0);
    for (side, skips_shared) in [(&a, false), (&b, true)] {
        let nnz = side.matrix.csr.nnz;
        let offsets = job.scratch_words(kept::words(nnz) + 1)?;
        let scan = count_kept(job, &side.shared, nnz)?;
        if skips_shared {
            shared = scan.extent(job).await?.total;
        }
        scan.write(job, &offsets)?;
        let arguments = side.arguments().buffer("offsets", &offsets);
        sides.push((nnz, arguments.word("skips_shared", skips_shared.into())));
    }

    let is_hypersparse = a.matrix.numbering.is_some() && b.matrix.numbering.is_some();
    let shape = (a.matrix.rows(), a.matrix.csr.cols);
    let (a, b) = (&a.matrix.csr, &b.matrix.csr);
    let total = u64::from(a.nnz) + u64::from(b.nnz) - shared;
    let nnz = Error::check_index("the number of entries", total)?;
    DeviceCsr::sizes(&job.device, a.kind, if is_hypersparse { 0 } else { shape.0 }, total)?;
    let keys = job.scratch_words(nnz)?;
    for (nnz, arguments) in &sides {
        let arguments = arguments.clone().buffer("keys", &keys);
        job.launch_lanes(&Variant::new(&MERGE_ROWS, LANES), *nnz, &arguments)?;
    }
    let greatest = a.longest_row.saturating_add(b.longest_row).min(a.cols).min(nnz);
    let c = of_keys(job, &keys, a.kind, shape, Extent { total, greatest }, is_hypersparse).await?;
    for (nnz, arguments) in sides {
        let variant = Variant::new(&MERGE, LANES).scalar(a.kind);
        job.launch_lanes(&variant, nnz, &c.csr.bind(&C, arguments))?;
    }
    job.finish().await?;
    Ok(c)
}

pub(crate) fn variants(kind: crate::ScalarKind, op: &Expression) -> Vec<Variant> {
    vec![
        Variant::new(&LOCATE, LANES),
        with_formula(&PAIR, kind, op),
        Variant::new(&MERGE_ROWS, LANES),
        Variant::new(&MERGE, LANES).scalar(kind),
    ]
}
