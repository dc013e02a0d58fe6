//! The way to each method.

use std::ops::Range;

use super::GramMethod;
use super::auto::Auto;
use super::classic::{self, Classic};
use super::dense_vector::DenseVectors;
use super::problem::{Panel, Problem};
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
        let panel = Panel { first_row: rows.start, k };
        if shape.0 > 0 && shape.1 > 0 {
            match &self.prepared {
                Prepared::Auto(auto) => auto.fill(job, problem, &panel)?,
                Prepared::Classic(method) => method.fill(job, problem, &panel)?,
                Prepared::DenseVector(vectors) => vectors.fill(job, problem, &panel).await?,
            }
        }
        job.finish().await?;
        Ok(panel.k)
    }
}
