//! SDDMM: the dots of two full matrices.

use super::{Dots, kernels};
use crate::Result;
use crate::matrix::device_dense::PACK;
use crate::runtime::{Arguments, Job};

/// The bucket that all of its entries are in.
pub(super) const DENSE_DENSE: &str = "dense-dense";

pub(super) fn launch(job: &mut Job, dots: &Dots, entries: u32, arguments: Arguments) -> Result<()> {
    let (inner, tuning) = (dots.a.inner(), job.device.tuning.dots);
    let is_packed = inner.is_multiple_of(PACK);
    let packs = if is_packed { inner / PACK } else { inner };
    let width =
        packs.div_ceil(tuning.sampled_packs).min(job.device.team_width()).next_power_of_two();
    let variant =
        kernels::sampled(&tuning, is_packed).scalar(dots.a.kind()).semiring(&dots.semiring);
    job.note_bucket(DENSE_DENSE, entries.into());
    let arguments = arguments.word("packs", packs).word("width_bits", width.ilog2());
    let work = u64::from(entries) * u64::from(packs) / 4;
    job.launch_long(&variant, entries.div_ceil(variant.lanes), &arguments, work)
}
