//! All the kernels that an operation may launch, so that an app can compile them ahead.

use crate::backend::Variant;
use crate::ops::matmul::{auto, factor, masked, sieve};
use crate::ops::{build, combine, dot, gram, reduce, spmm, transpose};
use crate::primitives::{bands, cast, compact, convert, copy, formula, scan, sort};
use crate::resident::Resident;
use crate::runtime::tuning::{LaneMerge, Tuned};
use crate::{Context, Expression, Pending, Result, ScalarKind, Semiring};

/// An operation whose data choose among its kernels, for [`Context::compile`]. Each includes
/// [`Formats`](Kernels::Formats), and so takes operands in any format, transposed or not.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Kernels {
    /// Transposes, and conversions between the formats of a [`Matrix`](crate::Matrix). A mask of
    /// another scalar than its product's needs these in its own.
    Formats,
    /// [`Matrix::matmul`](crate::Matrix::matmul) by the default method, whole or in panels.
    Matmul(Semiring),
    /// That product, with or without a mask.
    MaskedMatmul(Semiring),
    /// That product, with or without a top-k, a threshold or its diagonal.
    PrunedMatmul(Semiring),
    /// [`Matrix::matmul_dense`](crate::Matrix::matmul_dense).
    MatmulDense(Semiring),
    /// [`Matrix::dot`](crate::Matrix::dot) and [`Matrix::row_dots`](crate::Matrix::row_dots).
    Dot(Semiring),
    /// [`Matrix::gram`](crate::Matrix::gram), with any method and kernel function.
    Gram(Semiring),
    /// [`Matrix::top_k`](crate::Matrix::top_k) and [`Matrix::bottom_k`](crate::Matrix::bottom_k).
    TopK,
    /// [`Context::matrix_from_triplets`], which folds repeats by this.
    Triplets(Expression),
    /// [`Matrix::union`](crate::Matrix::union) and [`Matrix::intersection`](crate::Matrix::intersection) by
    /// this. [`Matrix::add`](crate::Matrix::add) is the union by [`Operator::Plus`](crate::Operator::Plus).
    Combine(Expression),
}

impl Context {
    /// Compiles all that these operations may need in this scalar, so that no later call of one waits for a
    /// compiler, whatever its data. It works on threads of its own, and the context stays usable meanwhile.
    ///
    /// A [`Step`](crate::Step) needs none of this: making it compiles all that it will ever run. The host has
    /// nothing to compile. A scalar, semiring or expression is refused as the operation would refuse it.
    ///
    /// ```no_run
    /// use wgsparse::{Context, Kernels, Operator, ScalarKind, Semiring};
    ///
    /// let gpu = Context::open().wait()?;
    /// let later = [Kernels::Triplets(Operator::Plus.into()), Kernels::Matmul(Semiring::PLUS_TIMES)];
    /// let compiling = gpu.compile(ScalarKind::F32, later);
    /// std::thread::spawn(|| compiling.wait()); // or give it to an executor
    /// # Ok::<(), wgsparse::Error>(())
    /// ```
    pub fn compile(
        &self,
        kind: ScalarKind,
        operations: impl IntoIterator<Item = Kernels>,
    ) -> Pending<'static, ()> {
        let (engine, operations) = (self.engine.clone(), Vec::from_iter(operations));
        Pending::new(async move {
            operations.iter().try_for_each(|operation| operation.check(kind))?;
            let Resident::Device(device, ()) = engine else { return Ok(()) };
            device.check_scalar(kind)?;
            let lists = operations.iter().map(|operation| operation.variants(&device.tuning, kind));
            device.compile_all(lists.flatten().collect()).await
        })
    }
}

impl Kernels {
    fn check(&self, kind: ScalarKind) -> Result<()> {
        match self {
            Self::Formats => Ok(()),
            Self::TopK => kind.check_order("top-k"),
            Self::Matmul(semiring)
            | Self::MaskedMatmul(semiring)
            | Self::PrunedMatmul(semiring)
            | Self::MatmulDense(semiring)
            | Self::Dot(semiring)
            | Self::Gram(semiring) => semiring.check(kind),
            Self::Triplets(op) | Self::Combine(op) => op.check(kind),
        }
    }

    /// Some may come more than once.
    pub(crate) fn variants(&self, tuning: &Tuned, kind: ScalarKind) -> Vec<Variant> {
        let own = match self {
            Self::Formats => vec![],
            Self::Matmul(semiring) => vec![by_rows(tuning, kind, semiring)],
            Self::MaskedMatmul(semiring) => vec![
                by_rows(tuning, kind, semiring),
                vec![sieve::filtering(kind)],
                masked::variants(tuning, kind, semiring),
                dot::variants(tuning, kind, semiring),
            ],
            Self::PrunedMatmul(semiring) => {
                vec![by_rows(tuning, kind, semiring), sieve::variants(tuning, kind, semiring)]
            }
            Self::MatmulDense(semiring) => vec![spmm::variants(tuning, kind, semiring)],
            Self::Dot(semiring) => vec![dot::variants(tuning, kind, semiring)],
            Self::Gram(semiring) => vec![
                gram::variants(tuning, kind, semiring),
                dot::variants(tuning, kind, semiring),
                bands::variants(kind),
                reduce::variants(kind),
            ],
            Self::TopK => vec![sieve::variants(tuning, kind, &Semiring::PLUS_TIMES)],
            Self::Triplets(op) => {
                vec![build::variants(kind, op), compact::variants(ScalarKind::U32)]
            }
            Self::Combine(op) => vec![combine::variants(kind, op)],
        };
        [formats(tuning, kind), own.concat()].concat()
    }
}

fn formats(tuning: &Tuned, kind: ScalarKind) -> Vec<Variant> {
    [
        scan::variants(tuning),
        sort::variants(tuning.sort).into(),
        copy::variants(),
        compact::variants(kind),
        convert::variants(kind),
        transpose::variants(kind),
        vec![cast::variant(kind, kind)],
        formula::own_variants(kind),
    ]
    .concat()
}

/// A product row by row. A lane merge has no more ways than the longest row needs, and the pieces of very
/// long rows are added up by a second product.
fn by_rows(tuning: &Tuned, kind: ScalarKind, semiring: &Semiring) -> Vec<Variant> {
    let mut all = [factor::variants(kind), bands::variants(kind)].concat();
    for ways in (2..=tuning.lane_merge.ways).step_by(2) {
        let tuning =
            Tuned { lane_merge: LaneMerge { ways, ..tuning.lane_merge }, ..tuning.clone() };
        all.extend(auto::variants(&tuning, kind, semiring));
        all.extend(auto::variants(&tuning, kind, &semiring.summing()));
    }
    all
}
