//! The public call for conjugate gradients, and its options.

use std::marker::PhantomData;

use super::solver::{Preconditioner, RECIPROCAL, Solver, System};
use super::stage::Goal;
use super::{Convergence, Monitor};
use crate::backend::Variant;
use crate::ops::dense::{in_place_variant, norms_variant};
use crate::{
    DenseMatrix, Error, LiveTriplets, Matrix, Pending, Result, ScalarKind, Step, Value, ValueType,
};

impl<T: ValueType> Matrix<T> {
    /// Solves A·X = B by conjugate gradients, for a matrix that is symmetric, or Hermitian, and positive
    /// definite. Each column of `b` is a right-hand side, which iterates and stops on its own.
    ///
    /// ```
    /// use wgsparse::{Context, Csr, Dense};
    ///
    /// let gpu = Context::open().wait()?;
    /// let a = gpu.upload(&Csr::from_triplets(2, 2, [(0, 0, 4.0f32), (0, 1, 1.0), (1, 0, 1.0), (1, 1, 3.0)])?)?;
    /// let b = gpu.upload_dense(&Dense::new(2, 1, vec![6.0, 7.0])?)?;
    /// let x = a.cg(&b).jacobi().wait()?.download().wait()?;
    /// assert!((x.values()[0] - 1.0).abs() < 1e-4 && (x.values()[1] - 2.0).abs() < 1e-4);
    /// # Ok::<(), wgsparse::Error>(())
    /// ```
    #[doc(alias = "solve", alias = "conjugate_gradients", alias = "pcg")]
    pub fn cg(&self, b: &DenseMatrix<T>) -> ConjugateGradients<T> {
        ConjugateGradients {
            a: self.untyped(),
            addends: Vec::new(),
            b: b.untyped(),
            guess: None,
            preconditioner: Preconditioner::None,
            relative: 1e-5,
            absolute: 0.0,
            limit: None,
            scalar: PhantomData,
        }
    }
}

/// A solve that has not run yet. Set its options, then [`wait`](ConjugateGradients::wait) for it,
/// `.await` it, or make a [`step`](ConjugateGradients::step) of it.
///
/// A column has converged if ‖b − A·x‖ ≤ max(tolerance · ‖b‖, absolute tolerance), for the residual
/// computed anew from x.
#[derive(Clone, Debug)]
#[must_use = "nothing happens until this is awaited or waited for"]
pub struct ConjugateGradients<T> {
    a: Matrix<Value>,
    addends: Vec<LiveTriplets<Value>>,
    b: DenseMatrix<Value>,
    guess: Option<DenseMatrix<Value>>,
    preconditioner: Preconditioner,
    relative: f64,
    absolute: f64,
    limit: Option<u32>,
    scalar: PhantomData<T>,
}

impl<T: ValueType> ConjugateGradients<T> {
    /// The tolerance relative to ‖b‖; 1e-5 unless set.
    pub fn tolerance(self, relative: f64) -> Self {
        Self { relative, ..self }
    }

    /// A residual of this norm is small enough, whatever b is; 0 unless set.
    pub fn absolute_tolerance(self, absolute: f64) -> Self {
        Self { absolute, ..self }
    }

    /// The budget. A step must have one; otherwise it is ten times the rows unless set.
    pub fn max_iterations(self, limit: u32) -> Self {
        Self { limit: Some(limit), ..self }
    }

    /// Starts from a copy of this matrix, and not from zero or from what a step's output holds.
    pub fn guess(self, x: &DenseMatrix<T>) -> Self {
        Self { guess: Some(x.untyped()), ..self }
    }

    /// Adds `c` to the matrix, and to the diagonal of [`jacobi`](Self::jacobi). It is the sum that must be
    /// symmetric and positive definite. Each call adds one more, and one launch to an iteration.
    ///
    /// The solve sees `c` as its last refill left it. If that dropped a triplet, it solves with the rest, and
    /// each column that does not break down ends as [`Ending::DroppedTriplets`](crate::Ending::DroppedTriplets).
    #[doc(alias = "contacts")]
    pub fn plus(mut self, c: &LiveTriplets<T>) -> Self {
        self.addends.push(c.untyped());
        self
    }

    /// Preconditions by the matrix's diagonal, as it is in each run. This adds no launch to an iteration.
    pub fn jacobi(self) -> Self {
        Self { preconditioner: Preconditioner::Jacobi, ..self }
    }

    /// Preconditions by any step that reads `r` and writes about A⁻¹·r to `z`. Both have the shape of B,
    /// and the solver writes `r`. The step must leave that as it is, treat each column alone, and be
    /// linear, symmetric and positive definite.
    pub fn preconditioner(self, step: &Step, r: &mut DenseMatrix<T>, z: &DenseMatrix<T>) -> Self {
        let preconditioner =
            Preconditioner::Step { step: step.clone(), r: r.untyped(), z: z.untyped() };
        Self { preconditioner, ..self }
    }

    /// Blocks until the solution is on the device. A column that is not [solved](Convergence::is_solved)
    /// is an [`Error::NotSolved`].
    #[cfg(not(target_arch = "wasm32"))]
    pub fn wait(self) -> Result<DenseMatrix<T>> {
        self.into_future().wait()
    }

    /// X as it stands at the end, solved or not, and how each of its columns ended.
    pub fn reported(self) -> Pending<'static, (DenseMatrix<T>, Vec<Convergence>)> {
        Pending::new(async move {
            self.check(None)?;
            let context = self.a.resident.context();
            let mut x = context.room_for(self.a.kind(), self.b.shape()).await?;
            let guess = match &self.guess {
                Some(guess) => x.copy_step(guess).await?,
                None => context.evaluate("0").step(&mut x).await?,
            };
            let limit =
                self.limit.unwrap_or(u32::try_from(10 * self.a.rows() as u64).unwrap_or(u32::MAX));
            let solver = Solver::new(self.system(x.clone(), Some(guess), limit)).await?;
            Ok((DenseMatrix::of(x.resident), solver.solve().await?))
        })
    }

    /// The solve as a [`Step`] that improves `x`, and what tells how its last run ended.
    ///
    /// It has all of [`max_iterations`](Self::max_iterations), up to 65,536, and reads nothing back. A column
    /// that has ended is no longer changed, though the products still run.
    pub fn step(self, x: &mut DenseMatrix<T>) -> Pending<'static, (Step, Monitor)> {
        let mut x = x.untyped();
        Pending::new(async move {
            self.check(Some(&x))?;
            let limit = self.limit.ok_or_else(|| {
                Error::InvalidArgument("a step has a fixed budget: set max_iterations".into())
            })?;
            let guess = match &self.guess {
                Some(guess) if !guess.is_same(&x) => Some(x.copy_step(guess).await?),
                _ => None,
            };
            let solver = Solver::new(self.system(x, guess, limit)).await?;
            Ok((solver.recorded().await?, solver.monitor))
        })
    }

    fn system(&self, x: DenseMatrix<Value>, guess: Option<Step>, limit: u32) -> System<'_> {
        let Self { ref a, ref addends, ref b, ref preconditioner, relative, absolute, .. } = *self;
        let own = a.rows() as u64 + a.nnz() as u64;
        let terms = addends.iter().fold(own, |sum, c| sum + c.capacity as u64);
        System {
            a,
            addends,
            b,
            x,
            guess,
            preconditioner,
            goal: Goal { relative, absolute, limit, terms },
        }
    }

    /// Refuses operands, options and an output that do not fit together.
    fn check(&self, output: Option<&DenseMatrix<Value>>) -> Result<()> {
        let Self { a, b, .. } = self;
        check_scalar(a.kind())?;
        Error::check_shape("matrix", a.shape(), (a.rows(), a.rows()))?;
        for c in &self.addends {
            a.resident.with(&c.resident)?;
            Error::check_scalar("matrix of triplets", c.kind, a.kind())?;
            Error::check_shape("matrix of triplets", c.shape, a.shape())?;
        }
        for tolerance in [self.relative, self.absolute] {
            if !(0.0..f64::INFINITY).contains(&tolerance) {
                let cause =
                    format!("a tolerance must be finite and not negative, but one is {tolerance}");
                return Err(Error::InvalidArgument(cause));
            }
        }
        let mut written = Vec::from_iter(output.map(|x| ("output", x)));
        if let Preconditioner::Step { r, z, .. } = &self.preconditioner {
            written.extend([("preconditioner's input", r), ("preconditioner's output", z)]);
        }
        let read = [("right side", b)].into_iter().chain(self.guess.as_ref().map(|x| ("guess", x)));
        for (what, x) in read.chain(written.iter().copied()) {
            a.resident.with(&x.resident)?;
            Error::check_scalar(what, x.kind(), a.kind())?;
            Error::check_shape(what, x.shape(), (a.rows(), b.cols()))?;
        }
        // A bitmap's values are no dense matrix's.
        let values = a.values().ok();
        written.iter().enumerate().try_for_each(|(index, (_, x))| {
            x.check_apart(written[..index].iter().map(|it| it.1).chain([b]).chain(&values))
        })
    }
}

impl<T: ValueType> IntoFuture for ConjugateGradients<T> {
    type Output = Result<DenseMatrix<T>>;
    type IntoFuture = Pending<'static, DenseMatrix<T>>;

    fn into_future(self) -> Self::IntoFuture {
        Pending::new(async {
            let (x, columns) = self.reported().await?;
            match columns.iter().position(|column| !column.is_solved()) {
                Some(column) => Err(Error::NotSolved { column, convergence: columns[column] }),
                None => Ok(x),
            }
        })
    }
}

pub(crate) fn check_scalar(kind: ScalarKind) -> Result<()> {
    match kind.part().is_float() {
        true => Ok(()),
        false => {
            Err(Error::InvalidArgument(format!("conjugate gradients need floats, not {kind}")))
        }
    }
}

/// The kernels of the dense formulas in a solve.
pub(crate) fn formula_variants(kind: ScalarKind) -> Result<Vec<Variant>> {
    let reciprocal = in_place_variant(kind, RECIPROCAL, Some("d"))?;
    Ok(vec![in_place_variant(kind, "0", None)?, reciprocal, norms_variant(kind)?])
}
