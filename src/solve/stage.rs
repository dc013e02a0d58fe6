//! The parts of conjugate gradients that are no public operation, and what they work on.

use crate::{Result, ScalarKind};

#[derive(Clone, Copy)]
pub(super) enum Stage {
    /// Holds the norm of the true residual against the tolerance, and starts or ends each column.
    Judge(Moment),
    /// Takes α·q from r. The first divides r by its norm instead.
    Residual { is_first: bool },
    /// Adds α·p to x, and finds the next direction p. The first leaves x as it is.
    Direction { is_first: bool },
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Moment {
    Start,
    /// An end, except for a column that has stalled and whose true residual has halved since its last
    /// start. That one starts again.
    Pause,
    End,
}

/// Each has a column for each right-hand side, but for `weights`.
pub(super) struct Vectors<Matrix> {
    pub x: Matrix,
    /// The residual, divided by its norm at the last start.
    pub r: Matrix,
    /// The direction, and A times that.
    pub p: Matrix,
    pub q: Matrix,
    /// What a caller's preconditioner makes of r.
    pub z: Option<Matrix>,
    /// The inverse of each value on the diagonal, for Jacobi's preconditioner.
    pub weights: Option<Matrix>,
    /// The norms of b and of b - A·x.
    pub b_norms: Matrix,
    pub r_norms: Matrix,
}

impl<Matrix> Vectors<Matrix> {
    pub(super) fn convert<M>(&self, convert: impl Fn(&Matrix) -> Result<M>) -> Result<Vectors<M>> {
        Ok(Vectors {
            x: convert(&self.x)?,
            r: convert(&self.r)?,
            p: convert(&self.p)?,
            q: convert(&self.q)?,
            z: self.z.as_ref().map(&convert).transpose()?,
            weights: self.weights.as_ref().map(&convert).transpose()?,
            b_norms: convert(&self.b_norms)?,
            r_norms: convert(&self.r_norms)?,
        })
    }
}

/// When a column stops.
#[derive(Clone, Copy)]
pub(super) struct Goal {
    pub relative: f64,
    pub absolute: f64,
    /// The most iterations.
    pub limit: u32,
    /// The terms of all the rows of b - A·x.
    pub terms: u64,
}

impl Goal {
    /// The running residual aims at this share of the tolerance, which leaves room for its drift from
    /// the true one.
    pub(super) const AIM: f64 = 0.9;

    /// Once the running residual is this share of what it started from, it says nothing about the true one.
    pub(super) fn least_share(kind: ScalarKind) -> f64 {
        let [epsilon, ..] = kind.float_limits();
        epsilon / 16.0
    }

    /// A bound on what underflow takes from the norm of the true residual, if it takes up to `loss` from each
    /// result of arithmetic. A complex term has eight of those.
    pub(super) fn underflow(&self, loss: f64) -> f64 {
        8.0 * self.terms as f64 * loss
    }
}
