//! The way to each method.

use std::ops::Range;

use super::GramMethod;
use super::auto::Auto;
use super::classic::{self, Classic};
use super::dense_vector::DenseVectors;
use super::problem::{Panel, Problem};
use super::repair::repair;
use crate::Result;
use crate::matrix::dense_storage::DenseStorage;
use crate::runtime::{Job, Purpose};

/// What a method keeps from one panel to the next.
enum Prepared {
    Auto(Auto),
    Classic(&'static Classic),
    DenseVector(DenseVectors),
}

/// A problem whose method has done all that it does only once.
pub(super) struct Plan {
    pub problem: Problem,
    prepared: Prepared,
}

impl Plan {
    /// The job may be left with commands to finish.
    pub(super) async fn new(job: &mut Job, problem: Problem, method: GramMethod) -> Result<Self> {
        let prepared = match method {
            GramMethod::Auto => match Auto::new(job, &problem).await? {
                Some(auto) => Prepared::Auto(auto),
                // It alone needs no scratch.
                None => Prepared::Classic(&classic::TEAM_SEARCH),
            },
            GramMethod::PairMerge => Prepared::Classic(&classic::PAIR_MERGE),
            GramMethod::PairMergeCached => Prepared::Classic(&classic::PAIR_MERGE_CACHED),
            GramMethod::TeamSearch => Prepared::Classic(&classic::TEAM_SEARCH),
            GramMethod::TeamSearchCached => Prepared::Classic(&classic::TEAM_SEARCH_CACHED),
            GramMethod::TeamSearchPaired => Prepared::Classic(&classic::TEAM_SEARCH_PAIRED),
            GramMethod::DenseVector => Prepared::DenseVector(DenseVectors::new(job, &problem.y)?),
        };
        Ok(Self { problem, prepared })
    }

    /// These rows of K, finished.
    pub(super) async fn rows(&self, job: &mut Job, rows: Range<u32>) -> Result<DenseStorage> {
        let problem = &self.problem;
        let shape = (rows.end - rows.start, problem.y.rows);
        let k = DenseStorage::allocate(job, problem.x.kind, shape, Purpose::Result)?;
        let words = problem.doubt_words(shape.0) as u32;
        let doubts = job.scratch_words(words)?;
        let is_symmetric = matches!(self.prepared, Prepared::Auto(_))
            && problem.finish.semiring.is_plus_times()
            && problem.x.is_same(&problem.y);
        let panel = Panel { first_row: rows.start, k, doubts, is_symmetric };
        if shape.0 > 0 && shape.1 > 0 {
            if problem.finish.may_doubt {
                job.clear_words(&panel.doubts, words);
            }
            match &self.prepared {
                Prepared::Auto(auto) => auto.fill(job, problem, &panel)?,
                Prepared::Classic(method) => method.fill(job, problem, &panel)?,
                Prepared::DenseVector(vectors) => vectors.fill(job, problem, &panel).await?,
            }
            if problem.finish.may_doubt {
                repair(job, problem, &panel).await?;
            }
        }
        job.flush().await?;
        Ok(panel.k)
    }
}
