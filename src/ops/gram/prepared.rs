//! The way to each method.

use std::ops::Range;

use super::auto::{self, Auto};
use super::classic::{self, Classic};
use super::dense_vector::DenseVectors;
use super::problem::{Panel, Problem};
use super::repair::repair;
use super::{GramMethod, dots};
use crate::Result;
use crate::matrix::device_dense::DeviceDense;
use crate::runtime::{Job, Purpose};

/// What a method keeps from one panel to the next.
enum MethodState {
    Auto(Auto),
    /// `auto` for a few long rows: every cell is a dot that is spread over the device.
    Dots,
    Classic(&'static Classic),
    DenseVector(DenseVectors),
}

/// A problem whose method has done all that it does only once.
pub(super) struct Prepared {
    pub problem: Problem,
    state: MethodState,
    /// The cells of longer rows of X are dots, whatever the state is.
    max_length: u32,
}

impl Prepared {
    /// The job may be left with commands to finish.
    pub(super) async fn new(job: &mut Job, problem: Problem, method: GramMethod) -> Result<Self> {
        let spread = job.device.tuning.spread;
        // A classic method would leave such a row to one lane or team, for longer than a watchdog allows.
        let is_too_long = problem.x.longest_row.max(problem.y.longest_row) > spread.most_length;
        let method = if is_too_long { GramMethod::Auto } else { method };
        let state = match method {
            GramMethod::Auto if dots::suit_every_cell(&problem, spread) => MethodState::Dots,
            GramMethod::Auto => match Auto::new(job, &problem).await? {
                Some(auto) => MethodState::Auto(auto),
                // It alone needs no scratch.
                None => MethodState::Classic(&classic::TEAM_SEARCH),
            },
            GramMethod::PairMerge => MethodState::Classic(&classic::PAIR_MERGE),
            GramMethod::PairMergeCached => MethodState::Classic(&classic::PAIR_MERGE_CACHED),
            GramMethod::TeamSearch => MethodState::Classic(&classic::TEAM_SEARCH),
            GramMethod::TeamSearchCached => MethodState::Classic(&classic::TEAM_SEARCH_CACHED),
            GramMethod::TeamSearchPaired => MethodState::Classic(&classic::TEAM_SEARCH_PAIRED),
            GramMethod::DenseVector => {
                MethodState::DenseVector(DenseVectors::new(job, &problem.y)?)
            }
        };
        let max_length = match (&state, method) {
            (MethodState::Auto(_), _) => spread.most_length,
            (MethodState::Classic(_), GramMethod::Auto) => spread.length,
            _ => u32::MAX,
        };
        Ok(Self { problem, state, max_length })
    }

    /// These rows of K, finished.
    pub(super) async fn rows(&self, job: &mut Job, rows: Range<u32>) -> Result<DeviceDense> {
        let problem = &self.problem;
        let shape = (rows.end - rows.start, problem.y.rows);
        let k = DeviceDense::allocate(job, problem.x.kind, shape, Purpose::Result)?;
        let words = problem.doubt_words(shape.0) as u32;
        let doubts = job.scratch_words(words)?;
        let is_symmetric = matches!(self.state, MethodState::Auto(_) | MethodState::Dots)
            && problem.finish.semiring.is_plus_times()
            && problem.x.is_same(&problem.y);
        let panel =
            Panel { first_row: rows.start, k, doubts, is_symmetric, max_length: self.max_length };
        if shape.0 > 0 && shape.1 > 0 {
            if problem.finish.may_doubt {
                job.clear_words(&panel.doubts, words);
            }
            match &self.state {
                MethodState::Auto(auto) => auto.fill(job, problem, &panel)?,
                MethodState::Dots => dots::fill(job, problem, &panel, 0).await?,
                MethodState::Classic(method) => method.fill(job, problem, &panel)?,
                MethodState::DenseVector(vectors) => vectors.fill(job, problem, &panel).await?,
            }
            if problem.x.longest_row > self.max_length {
                dots::fill(job, problem, &panel, self.max_length + 1).await?;
            }
            if is_symmetric {
                auto::copy_images(job, problem, &panel)?;
            }
            if problem.finish.may_doubt {
                repair(job, problem, &panel).await?;
            }
        }
        job.flush().await?;
        Ok(panel.k)
    }
}
