//! The stages of conjugate gradients on the host, whose sums and coefficients are `f64`.

use std::sync::Arc;

use num_complex::Complex64;
use parking_lot::Mutex;
use rayon::prelude::*;

use super::stage::{Goal, Moment, Stage, Vectors};
use super::{Convergence, Ending};
use crate::host::HostDense;
use crate::ops::live::HostTriplets;
use crate::value::by_kind;
use crate::value::scalar::convert;
use crate::{Dense, Result, Scalar, Step};

/// The rows of one partial sum, whatever the number of threads.
const RUN: usize = 1 << 12;

/// What is known of a right-hand side. `shaders/cg/state.wgsl` describes the fields.
#[derive(Clone, Copy, Default)]
struct State {
    report: Convergence,
    rho: f64,
    alpha: f64,
    scale: f64,
    goal: f64,
}

impl State {
    fn is_running(&self) -> bool {
        self.report.ending == Ending::Unfinished
    }
}

/// A stage works on a copy, so no lock is held while rayon takes up other work.
#[derive(Clone)]
pub(super) struct States(Arc<Mutex<Vec<State>>>);

impl States {
    pub(super) fn read(&self) -> Vec<Convergence> {
        self.0.lock().iter().map(|state| state.report).collect()
    }

    /// The step that says so of each column that has ended with no breakdown, if some of these triplets were dropped.
    pub(super) fn doubt(&self, triplets: &HostTriplets) -> Step {
        let (own, triplets) = (self.clone(), triplets.clone());
        Step::on_host(move || {
            if !triplets.tally().is_complete() {
                for state in own.0.lock().iter_mut().filter(|state| !state.is_running()) {
                    if state.report.ending != Ending::Breakdown {
                        state.report.ending = Ending::DroppedTriplets;
                    }
                }
            }
            Ok(())
        })
    }
}

#[derive(Clone)]
pub(super) struct Stages {
    vectors: Arc<Vectors<HostDense>>,
    goal: Goal,
    pub states: States,
}

impl Stages {
    pub(super) fn new(vectors: Vectors<HostDense>, goal: Goal) -> Self {
        let states = States(Arc::new(Mutex::new(vec![State::default(); vectors.x.shape.1])));
        Self { vectors: vectors.into(), goal, states }
    }

    pub(super) fn step(&self, stage: Stage) -> Step {
        let own = self.clone();
        Step::on_host(move || by_kind!(own.vectors.x.values.kind, T => own.run::<T>(stage)))
    }

    fn run<T: Scalar>(&self, stage: Stage) -> Result<()> {
        let (now, mut states) =
            (self.vectors.convert(HostDense::typed::<T>)?, self.states.0.lock().clone());
        match stage {
            Stage::Judge(moment) => self.judge(&now, &mut states, moment),
            Stage::Residual { is_first } => self.residual(&now, &mut states, is_first)?,
            Stage::Direction { is_first } => self.direction(&now, &mut states, is_first)?,
        }
        *self.states.0.lock() = states;
        Ok(())
    }

    fn judge<T: Scalar>(&self, now: &Vectors<Dense<T>>, states: &mut [State], moment: Moment) {
        let least = Goal::least_share(T::KIND);
        let [epsilon, least_normal, _] = T::KIND.float_limits();
        // The host has subnormal values, whose spacing is ε times the least normal one.
        let underflow = self.goal.underflow(least_normal * epsilon);
        for (column, state) in states.iter_mut().enumerate() {
            if moment == Moment::Start {
                *state = State::default();
            }
            let [size, gap]: [f64; 2] =
                [&now.b_norms, &now.r_norms].map(|it| convert(it.values()[column]));
            let hidden = if underflow <= least * size { 0.0 } else { underflow };
            let tolerance = (self.goal.relative * size).max(self.goal.absolute) - hidden;
            let has_stalled = state.report.ending == Ending::Stalled;
            let resumes = moment == Moment::Pause && has_stalled && 2.0 * gap <= state.scale;
            state.report.residual = if gap == 0.0 { hidden } else { gap } / size;
            if size == 0.0 {
                (state.report.ending, state.report.residual) = (Ending::ZeroRightSide, 0.0);
            } else if !size.is_finite() || !gap.is_finite() {
                state.report.ending = Ending::Breakdown;
            } else if gap <= tolerance {
                state.report.ending = Ending::Converged;
            } else if gap <= hidden {
                state.report.ending = Ending::Stalled;
            } else if moment == Moment::Start || resumes {
                let share = (Goal::AIM * tolerance / gap).max(least);
                (state.report.ending, state.scale, state.goal) =
                    (Ending::Unfinished, gap, share * share);
            }
        }
    }

    fn residual<T: Scalar>(
        &self,
        now: &Vectors<Dense<T>>,
        states: &mut [State],
        is_first: bool,
    ) -> Result<()> {
        let (p, q, r) = (now.p.values(), now.q.values(), now.r.values());
        if !is_first {
            let curvatures = column_sums(now.p.shape(), |_, cell| inner(p[cell], q[cell]));
            for (state, curvature) in
                states.iter_mut().zip(curvatures).filter(|it| it.0.is_running())
            {
                state.alpha = state.rho / curvature;
                if !is_positive(curvature) || !is_positive(state.alpha) {
                    state.report.ending = Ending::Breakdown;
                }
            }
        }
        overwrite(&self.vectors.r, states, |state, _, cell| match state.is_running() {
            true if is_first => scaled(r[cell], 1.0 / state.scale),
            true => r[cell].plus(scaled(q[cell], -state.alpha)),
            false => r[cell],
        })
    }

    fn direction<T: Scalar>(
        &self,
        now: &Vectors<Dense<T>>,
        states: &mut [State],
        is_first: bool,
    ) -> Result<()> {
        let (x, p, r) = (now.x.values(), now.p.values(), now.r.values());
        let z = |row: usize, cell: usize| match (&now.z, &now.weights) {
            (Some(z), _) => z.values()[cell],
            (None, Some(weights)) => scaled(r[cell], convert(weights.values()[row])),
            (None, None) => r[cell],
        };
        overwrite(&self.vectors.x, states, |state, _, cell| match state.report.ending {
            Ending::Unfinished if !is_first => {
                x[cell].plus(scaled(p[cell], state.alpha * state.scale))
            }
            Ending::ZeroRightSide => T::ZERO,
            _ => x[cell],
        })?;

        let squares = column_sums(now.r.shape(), |_, cell| inner(r[cell], r[cell]));
        let products = match now.z.is_some() || now.weights.is_some() {
            true => column_sums(now.r.shape(), |row, cell| inner(r[cell], z(row, cell))),
            false => squares.clone(),
        };
        let mut betas = vec![None; states.len()];
        for (column, state) in states.iter_mut().enumerate().filter(|it| it.1.is_running()) {
            state.report.iterations += u32::from(!is_first);
            state.report.ending = match (squares[column], products[column]) {
                (square, _) if !square.is_finite() => Ending::Breakdown,
                (square, _) if square <= state.goal => Ending::Stalled,
                _ if state.report.iterations >= self.goal.limit => Ending::OutOfIterations,
                (_, product) if !is_positive(product) => Ending::Breakdown,
                _ => Ending::Unfinished,
            };
            betas[column] = state.is_running().then(|| products[column] / state.rho);
            state.rho = products[column];
        }
        overwrite(&self.vectors.p, &betas, |beta, row, cell| match *beta {
            Some(_) if is_first => z(row, cell),
            Some(beta) => z(row, cell).plus(scaled(p[cell], beta)),
            None => p[cell],
        })
    }
}

fn is_positive(value: f64) -> bool {
    value.is_finite() && value > 0.0
}

/// The real part of one's conjugate times the other.
fn inner<T: Scalar>(one: T, other: T) -> f64 {
    let [one, other] = [one, other].map(convert::<T, Complex64>);
    one.re * other.re + one.im * other.im
}

fn scaled<T: Scalar>(value: T, factor: f64) -> T {
    convert(convert::<T, Complex64>(value) * factor)
}

/// `term` takes a row, and the place of a cell in it among all the cells.
fn column_sums(
    (rows, cols): (usize, usize),
    term: impl Fn(usize, usize) -> f64 + Sync,
) -> Vec<f64> {
    let sums_of_run = |run: usize| {
        let rows = run * RUN..rows.min((run + 1) * RUN);
        let sum = |column| rows.clone().map(|row| term(row, row * cols + column)).sum();
        (0..cols).map(sum).collect()
    };
    let partials: Vec<Vec<f64>> =
        (0..rows.div_ceil(RUN)).into_par_iter().map(sums_of_run).collect();
    (0..cols).map(|column| partials.iter().map(|sums| sums[column]).sum()).collect()
}

/// `value` takes the item of a cell's column, its row, and its place among all the cells.
fn overwrite<T: Scalar, Item: Sync>(
    target: &HostDense,
    columns: &[Item],
    value: impl Fn(&Item, usize, usize) -> T + Sync,
) -> Result<()> {
    let (rows, cols) = target.shape;
    let mut new = Dense::filled(rows, cols, T::ZERO)?;
    new.for_each_row(|row, cells| {
        for (column, (cell, item)) in cells.iter_mut().zip(columns).enumerate() {
            *cell = value(item, row, row * cols + column);
        }
    });
    target.values.assign(&HostDense::from(&new).values);
    Ok(())
}
