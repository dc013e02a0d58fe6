//! The options of a product, apart from its mask, and their checks.

use super::Method;
use crate::pruning::Pruning;
use crate::{Error, Result, ScalarKind, Semiring};

#[derive(Clone, Debug, Default)]
pub(crate) struct Options {
    pub pruning: Pruning,
    pub semiring: Semiring,
    pub method: Method,
    pub cap: Option<u64>,
    pub is_timed: bool,
}

impl Options {
    /// Refuses what does not fit together, for operands of this scalar and these shapes, and a mask
    /// that comes as its shape and whether it is complemented.
    pub(crate) fn check(
        &self,
        kind: ScalarKind,
        [left, right]: [(usize, usize); 2],
        mask: Option<((usize, usize), bool)>,
    ) -> Result<()> {
        Error::check_product(left, right)?;
        if let Some((shape, _)) = mask {
            Error::check_shape("mask", shape, (left.0, right.1))?;
        }
        if self.method == Method::BucketedDot && mask.is_none_or(|(_, is_complement)| is_complement)
        {
            return Err(Error::InvalidArgument(
                "bucketed-dot needs a mask that is not complemented".into(),
            ));
        }
        if let Some(threshold) = self.pruning.threshold {
            threshold.check("threshold", kind)?;
            kind.check_order("a threshold")?;
        }
        if self.pruning.top_k.is_some() {
            kind.check_order("top-k")?;
        }
        self.semiring.check(kind)
    }
}
