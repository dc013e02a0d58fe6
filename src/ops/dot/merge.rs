//! The dots of pairs of sparse rows by the merge path, read back to the host.

use super::tiles::{Pairs, Tiles, Walk};
use crate::matrix::device_csr::DeviceCsr;
use crate::matrix::roles::{A, B};
use crate::runtime::tuning::DotTile;
use crate::runtime::{Arguments, Job};
use crate::{Result, Semiring, ValueType};

/// Two matrices of one scalar, whose rows are to be multiplied.
pub(super) struct Merge<'a> {
    pub a: &'a DeviceCsr,
    pub b: &'a DeviceCsr,
    pub semiring: &'a Semiring,
}

impl Merge<'_> {
    /// The one pair of two matrices that each store a single row, or none.
    pub(super) fn whole_rows(&self, tile: DotTile) -> Pairs {
        let (a, b) = (self.a.nnz, self.b.nnz);
        let steps = if a == 0 || b == 0 { 0 } else { a + b };
        Pairs {
            count: 1,
            shares: steps.div_ceil(tile.steps).into(),
            list: self.a.pattern.clone(),
            whole_rows: Some((a, b)),
        }
    }

    /// Appends the pairs' dots, and returns their count of products. It reads back once.
    pub(super) async fn dots<T: ValueType>(
        &self,
        job: &mut Job,
        pairs: &Pairs,
        dots: &mut Vec<Option<T>>,
    ) -> Result<u64> {
        let arguments = self.b.bind(&B, self.a.bind(&A, Arguments::default()));
        let tiles = Tiles { arguments, kind: self.a.kind, semiring: self.semiring };
        let (sums, matches) = tiles.launch(job, pairs, Walk::Merge)?;
        let matches = job.read(&matches, 0..pairs.count);
        let values = job.read_values::<T>(&sums, self.a.kind, pairs.count).await?;
        let matches = job.redeem::<u32>(matches);
        dots.extend(
            values.into_iter().zip(&matches).map(|(sum, &found)| (found > 0).then_some(sum)),
        );
        Ok(matches.into_iter().map(u64::from).sum())
    }
}
