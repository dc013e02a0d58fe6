//! All the kernels that an operation may launch, so that an app can compile them ahead.

use crate::backend::Variant;
use crate::ops::matmul::{auto, factor, masked, sieve};
use crate::ops::{
    build, combine, diagonal, dot, gram, live, plan, reduce, spmm, transpose, triangles,
};
use crate::primitives::{bands, cast, compact, convert, copy, formula, origins, scan, sort};
use crate::resident::Resident;
use crate::runtime::tuning::{LaneMerge, Tuned};
use crate::{
    Context, Expression, Monoid, Operator, Pending, Result, ScalarKind, Semiring, reference, solve,
};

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
    /// [`Matrix::subtract`](crate::Matrix::subtract).
    Subtract,
    /// The sums of a [`Matrix`](crate::Matrix) in this monoid: whole, by rows and by columns.
    Reduce(Monoid),
    /// [`Matrix::triangles`](crate::Matrix::triangles), by the default method.
    Triangles,
    /// [`Matrix::cg`](crate::Matrix::cg), with any options.
    ConjugateGradients,
    /// Making and refilling plans: of a transpose, of rows, of a sum, of an assembly, and of a product in this semiring.
    Plans(Semiring),
    /// Those, and the plan of such a product under a mask.
    MaskedPlans(Semiring),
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
            device.compile_all(lists.collect::<Result<Vec<_>>>()?.concat()).await
        })
    }
}

impl Kernels {
    fn check(&self, kind: ScalarKind) -> Result<()> {
        match self {
            Self::Formats | Self::Subtract | Self::Triangles => Ok(()),
            Self::Reduce(monoid) => reduce::monoid_of(*monoid).check(kind),
            Self::ConjugateGradients => solve::check_scalar(kind),
            Self::TopK => kind.check_order("top-k"),
            Self::Matmul(semiring)
            | Self::MaskedMatmul(semiring)
            | Self::PrunedMatmul(semiring)
            | Self::MatmulDense(semiring)
            | Self::Dot(semiring)
            | Self::Gram(semiring)
            | Self::Plans(semiring)
            | Self::MaskedPlans(semiring) => semiring.check(kind),
            Self::Triplets(op) | Self::Combine(op) => op.check(kind),
        }
    }

    /// Some may come more than once.
    pub(crate) fn variants(&self, tuning: &Tuned, kind: ScalarKind) -> Result<Vec<Variant>> {
        let (words, counting) = (ScalarKind::U32, &Semiring::PLUS_PAIR);
        let own = match self {
            Self::Formats => vec![],
            Self::Matmul(semiring) => vec![by_rows(tuning, kind, semiring)],
            Self::MaskedMatmul(semiring) => {
                vec![by_rows(tuning, kind, semiring), under_a_mask(tuning, kind, semiring)]
            }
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
            Self::Triplets(op) => vec![build::variants(kind, op), compact::variants(words)],
            Self::Combine(op) => vec![combine::variants(kind, op)],
            Self::Subtract => vec![
                vec![formula::mapping(kind, &Expression::parse(combine::NEGATED)?)],
                combine::variants(kind, &Expression::parse(reference::plus_negated(kind))?),
            ],
            Self::Reduce(monoid) => vec![
                vec![reduce::variant(kind, *monoid)],
                spmm::variants(tuning, kind, &reduce::monoid_of(*monoid)),
            ],
            Self::Triangles => vec![
                triangles::variants(),
                combine::variants(words, &Operator::First.into()),
                Self::MaskedMatmul(counting.clone()).variants(tuning, words)?,
            ],
            Self::ConjugateGradients => vec![
                solve::variants(kind),
                solve::formula_variants(kind)?,
                diagonal::variants(kind),
                live::variants(kind).into(),
                spmm::variants(tuning, kind, &Semiring::PLUS_TIMES),
            ],
            // A plan is first made on the numbers of the values.
            Self::Plans(semiring) => vec![
                plan::variants(kind)?,
                origins::variants(kind),
                Self::Triplets(Operator::First.into()).variants(tuning, words)?,
                spmm::variants(tuning, kind, &Semiring::PLUS_TIMES.summing()),
                by_rows(tuning, kind, semiring),
            ],
            Self::MaskedPlans(semiring) => vec![
                Self::Plans(semiring.clone()).variants(tuning, kind)?,
                under_a_mask(tuning, words, counting),
                under_a_mask(tuning, kind, semiring),
            ],
        };
        Ok([formats(tuning, kind), own.concat()].concat())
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

/// What a mask adds to a product: a filter of its rows, or dots in their place.
fn under_a_mask(tuning: &Tuned, kind: ScalarKind, semiring: &Semiring) -> Vec<Variant> {
    let filter = vec![sieve::filtering(kind)];
    [filter, masked::variants(tuning, kind, semiring), dot::variants(tuning, kind, semiring)]
        .concat()
}
