//! A masked product as one dot for each entry of the mask.
//!
//! [`buckets`] sorts the entries by the lengths of their two rows, and gives each bucket its kernel.
//! Two full operands seldom need sorting, and go to [`sampled`]. [`side`] is an operand in any format.

mod buckets;
mod kernels;
mod sampled;
mod side;

use std::ops::Range;

pub(crate) use kernels::variants;
pub(crate) use side::Side;

use crate::matrix::device_csr::DeviceCsr;
use crate::matrix::device_matrix::Rows;
use crate::matrix::roles::{C, M};
use crate::primitives::compact::compact;
use crate::primitives::convert::Keys;
use crate::primitives::formula::nonzero;
use crate::primitives::kept;
use crate::primitives::stack::slice_rows;
use crate::primitives::totals::{self, Totals};
use crate::runtime::tuning::Tuned;
use crate::runtime::{Arguments, Job, Purpose};
use crate::{Result, Semiring};

/// C⟨M⟩ = A·B, from the rows of A and of Bᵀ.
pub(crate) struct Dots {
    pub a: Side,
    pub b: Side,
    pub mask: Rows,
    pub by_value: bool,
    pub semiring: Semiring,
    /// Keep to the published buckets.
    pub is_classic: bool,
}

impl Dots {
    /// The result for these of the mask's stored rows, finished, and its count of products.
    pub(crate) async fn rows(
        &self,
        job: &mut Job,
        rows: Range<u32>,
        purpose: Purpose,
    ) -> Result<(DeviceCsr, u64)> {
        let mut mask = slice_rows(job, &self.mask.csr, rows.clone()).await?;
        let mut allowed = self.by_value.then(|| nonzero(job, &mask)).transpose()?;
        let is_sampled = self.is_sampled(&job.device.tuning);
        if is_sampled && let Some(allowed) = allowed.take() {
            let entries = mask.nnz;
            mask = compact(job, &mask, &allowed, purpose).await?;
            job.note_bucket(buckets::ZOMBIE, (entries - mask.nnz).into());
        }
        let kind = self.a.kind();
        let [_, bytes] = DeviceCsr::sizes(&job.device, kind, mask.rows, mask.nnz.into())?;
        let values = job.allocate(bytes, if is_sampled { purpose } else { Purpose::Scratch })?;
        let all = DeviceCsr { kind, values, ..mask.clone() };
        let arguments = all.bind(&C, self.arguments(job, &mask, rows.start)?);
        if is_sampled {
            sampled::launch(job, self, mask.nnz, arguments)?;
            job.finish().await?;
            return Ok((all, u64::from(mask.nnz) * u64::from(self.a.inner())));
        }

        let (found, totals) = (kept::none(job, mask.nnz, Purpose::Scratch)?, totals::zeroed(job)?);
        let arguments = (arguments.buffer("kept", &found).buffer("totals", &totals)).optional(
            ("allowed", "has_allowed"),
            allowed.as_ref(),
            &mask.pattern,
        );
        buckets::launch(job, self, mask.nnz, arguments).await?;
        let ticket = totals::read(job, &totals);
        let c = compact(job, &all, &found, purpose).await?;
        Ok((c, Totals::redeem(job, ticket).products()))
    }

    /// Overwrites the mask's own values with the dots, all of which must have a match.
    pub(crate) async fn fill_mask(&self, job: &mut Job) -> Result<()> {
        let mask = &self.mask.csr;
        let arguments = mask.bind(&C, self.arguments(job, mask, 0)?);
        if self.is_sampled(&job.device.tuning) {
            return sampled::launch(job, self, mask.nnz, arguments);
        }
        let arguments = (arguments.buffer("kept", &kept::none(job, mask.nnz, Purpose::Scratch)?))
            .buffer("totals", &totals::zeroed(job)?)
            .optional(("allowed", "has_allowed"), None, &mask.pattern);
        buckets::launch(job, self, mask.nnz, arguments).await
    }

    /// Two full operands are classified only if their dots are to be spread.
    fn is_sampled(&self, tuning: &Tuned) -> bool {
        let (inner, spread) = (self.a.inner(), tuning.spread);
        let steps = u64::from(self.mask.csr.nnz) * u64::from(inner);
        let is_spread = inner > spread.gather_length
            && (inner > spread.most_length || spread.pays(steps, inner));
        self.a.is_full() && self.b.is_full() && inner > 0 && !is_spread
    }

    /// A dot is spread over the device if both its rows are longer.
    fn spread_length(&self, tuning: &Tuned) -> u32 {
        let has_dense_row = self.a.is_dense() || self.b.is_dense();
        if has_dense_row { tuning.spread.gather_length } else { tuning.spread.length }
    }

    /// Both sides, and the mask's rows from `first_row` on with the slots that they pair.
    fn arguments(&self, job: &mut Job, mask: &DeviceCsr, first_row: u32) -> Result<Arguments> {
        let numbers = Keys { first: first_row, length: mask.rows, ..Keys::rows_of(&self.mask) };
        let a_slots = self.a.slots_of(job, numbers)?;
        let b_slots = self.b.slots_of(job, Keys::columns_of(mask))?;
        let sides = self.b.bind(&side::RIGHT, self.a.bind(&side::LEFT, Arguments::default()));
        Ok((mask.bind(&M, sides).word("rows", mask.rows).word("entries", mask.nnz))
            .word("inner", self.a.inner())
            .optional(("a_slots", "has_a_slots"), a_slots.buffer.as_ref(), &mask.pattern)
            .word("first_a_slot", a_slots.first)
            .buffer("b_slots", b_slots.buffer.as_ref().unwrap_or(&mask.pattern))
            .word("first_b_slot", b_slots.first))
    }
}
