//! Drops entries of a product by a mask, the diagonal, a threshold and a top-k.
//!
//! [`Sieve::apply`] does it to rows that exist, with [`long_rows`] for the top-k of the longest.
//! [`windowed`] does it while they are summed on chip.

mod long_rows;
mod windowed;

pub(crate) use windowed::Windowed;

use crate::backend::{Binding, Item, Kernel, Source, Variant, source};
use crate::matrix::device_csr::DeviceCsr;
use crate::matrix::roles::{A, M, NUMBERS, ROW_NUMBERS, ROW_SEARCH};
use crate::primitives::compact::compact;
use crate::primitives::convert::Slots;
use crate::primitives::kept::{self, KEPT};
use crate::primitives::{INTEGERS, LANES, WORKGROUP};
use crate::pruning::Pruning;
use crate::runtime::tuning::Tuned;
use crate::runtime::{Arguments, Job, Lease, Purpose};
use crate::{Result, Value};

const RULES: Source =
    source!("sieve/rules").parameters(&[RULE_PARAMETERS]).bindings(&[&[M.read()[0]]]);
const CUT: Source = source!("sieve/cut")
    .needs(&[INTEGERS, WORKGROUP, RULES])
    .bindings(&[&[A.read()[1]]])
    .flags(&["WINDOWED"]);
const THRESHOLD: [&str; 2] = ["threshold_low", "threshold_high"];
const RULE_PARAMETERS: &[&str] = &[
    THRESHOLD[0],
    THRESHOLD[1],
    "has_threshold",
    "keeps_least",
    "top_k",
    "no_diagonal",
    "diagonal_row",
    "diagonal_column",
    "has_mask",
    "is_complement",
    M.columns,
];
const MASK_SLOTS: (&str, &str) = ("mask_slots", "has_mask_slots");

const PLACE: Source = source!("sieve/place")
    .needs(&[RULES])
    .parameters(&[&[A.columns, "first_row", ROW_NUMBERS.1, MASK_SLOTS.1]])
    .bindings(&[&A.read(), &[NUMBERS, Binding::read(MASK_SLOTS.0, Item::Word)]]);

static FILTER: Kernel = Kernel {
    name: "sieve_filter",
    parameters: &[],
    bindings: &[],
    constants: &[],
    sources: &[KEPT, ROW_SEARCH, PLACE, source!("sieve/filter")],
};

static FEW: Kernel = Kernel {
    name: "sieve_few",
    parameters: &[],
    bindings: &[],
    constants: &[],
    sources: &[KEPT, CUT, PLACE, source!("sieve/few")],
};

static BEST: Kernel = Kernel {
    name: "sieve_best",
    parameters: &[&["max_length"]],
    bindings: &[&A.read()],
    constants: &[],
    sources: &[INTEGERS, KEPT, CUT, source!("sieve/best")],
};

/// A structural mask.
pub(crate) struct RowMask {
    pub csr: DeviceCsr,
    /// Where it stores each of the product's stored rows.
    pub slots: Slots,
    pub is_complement: bool,
}

/// All that drops entries of one product.
pub(crate) struct Sieve {
    pub pruning: Pruning,
    pub keeps_least: bool,
    pub mask: Option<RowMask>,
    /// The numbers of the rows that a hypersparse product stores.
    pub row_numbers: Option<Lease>,
}

impl Sieve {
    pub(crate) fn is_open(&self) -> bool {
        self.mask.is_none() && self.pruning.keeps_all()
    }

    /// `a` as A, with the rules.
    fn arguments(&self, a: &DeviceCsr) -> Arguments {
        let (pruning, mask) = (&self.pruning, self.mask.as_ref());
        // No row or column is as far as the last word, so a diagonal that starts there drops nothing.
        let start = |offset: i64| offset.clamp(0, u32::MAX.into()) as u32;
        let offset = pruning.diagonal.unwrap_or(0);
        (mask.map_or(a, |mask| &mask.csr).bind(&M, a.arguments()))
            .word("has_mask", mask.is_some().into())
            .word("is_complement", mask.is_some_and(|mask| mask.is_complement).into())
            .real(THRESHOLD, pruning.threshold.unwrap_or(Value::zero(a.kind)))
            .word("has_threshold", pruning.threshold.is_some().into())
            .word("keeps_least", self.keeps_least.into())
            .word("top_k", pruning.top_k.unwrap_or(u32::MAX))
            .word("no_diagonal", pruning.diagonal.is_some().into())
            .word("diagonal_row", start(offset.saturating_neg()))
            .word("diagonal_column", start(offset))
    }

    /// The workgroup that finds a small top-k in one launch, with the other rules, if it can.
    fn lanes_for_few(&self, tuning: &Tuned, rows: &DeviceCsr) -> Option<u32> {
        let k = self.pruning.top_k.filter(|_| rows.longest_row <= tuning.spread.tiled_length())?;
        let pruning = &tuning.pruning;
        let is_short = rows.mean_length() < pruning.short_mean.into()
            && rows.longest_row < pruning.short_longest;
        let short = is_short.then_some(pruning.short_lanes);
        short.into_iter().chain([LANES]).find(|&lanes| k <= lanes / 2)
    }

    /// What stays of the product's stored rows from `first_row` on, finished.
    pub(crate) async fn apply(
        &self,
        job: &mut Job,
        rows: DeviceCsr,
        first_row: u32,
        purpose: Purpose,
    ) -> Result<DeviceCsr> {
        let has_cut = self.pruning.top_k.is_some_and(|k| (1..rows.longest_row).contains(&k));
        let slots = self.mask.as_ref().and_then(|mask| mask.slots.buffer.as_ref());
        let kept = kept::none(job, rows.nnz, Purpose::Scratch)?;
        let arguments = (self.arguments(&rows).word("first_row", first_row).buffer("kept", &kept))
            .optional(ROW_NUMBERS, self.row_numbers.as_ref(), &rows.pattern)
            .optional(MASK_SLOTS, slots, &rows.pattern);
        if let Some(lanes) = self.lanes_for_few(&job.device.tuning, &rows).filter(|_| has_cut) {
            let few = Variant::new(&FEW, lanes).scalar(rows.kind);
            job.launch_long(&few, rows.rows, &arguments, 2 * u64::from(rows.nnz))?;
            return compact(job, &rows, &kept, purpose).await;
        }
        job.launch_lanes(&filtering(rows.kind), rows.nnz, &arguments)?;
        let passed =
            compact(job, &rows, &kept, if has_cut { Purpose::Scratch } else { purpose }).await?;
        if !has_cut {
            return Ok(passed);
        }
        drop((rows, arguments));

        job.clear_words(&kept, kept::words(passed.nnz));
        let best = Variant::new(&BEST, LANES).scalar(passed.kind);
        let arguments = (self.arguments(&passed).buffer("kept", &kept))
            .word("max_length", job.device.tuning.spread.tiled_length());
        job.launch_long(&best, passed.rows, &arguments, 4 * u64::from(passed.nnz))?;
        long_rows::keep_best(job, &passed, arguments)?;
        compact(job, &passed, &kept, purpose).await
    }
}

/// The one kernel that a sieve needs for a mask.
pub(crate) fn filtering(kind: crate::ScalarKind) -> Variant {
    Variant::new(&FILTER, LANES).scalar(kind)
}

pub(crate) fn variants(
    tuning: &Tuned,
    kind: crate::ScalarKind,
    semiring: &crate::Semiring,
) -> Vec<Variant> {
    if kind.is_complex() {
        return vec![filtering(kind)];
    }
    let short = tuning.pruning.short_lanes;
    let own = [(&FILTER, LANES), (&FEW, short), (&FEW, LANES), (&BEST, LANES)];
    let own = own.map(|(kernel, lanes)| Variant::new(kernel, lanes).scalar(kind));
    own.into_iter()
        .chain(long_rows::variants(kind))
        .chain(windowed::variants(tuning, kind, semiring))
        .collect()
}
