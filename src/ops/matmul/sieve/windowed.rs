//! A pruned product whose rows are dense: they are summed and sieved on chip, a band at a time.

use std::ops::Range;

use super::{CUT, RULES, Sieve};
use crate::backend::{Kernel, Source, Variant, source};
use crate::matrix::Extent;
use crate::matrix::device_csr::DeviceCsr;
use crate::matrix::roles::{A, C};
use crate::primitives::bands::{self, BAND_SUMS, Bands, Right, SUM_BAND};
use crate::primitives::scan::Scan;
use crate::primitives::stack::Stack;
use crate::primitives::{INTEGERS, RANK, TABLE, WORKGROUP};
use crate::runtime::{Job, Purpose};
use crate::{Error, Result, ScalarKind, Semiring};

/// Chooses among the candidates that wait in C.
const CUT_IN_C: Source = CUT.bindings(&[&[C.write()[1]]]).constants(&[&[("WINDOWED", 1)]]);

static WINDOWED: Kernel = Kernel {
    name: "sieve_windowed",
    parameters: &[&[C.columns, "first_row", "bands", "capacity", "crowd"]],
    bindings: &[&C.write()],
    constants: &[&[("PRESENCE", 1)]],
    sources: &[
        INTEGERS,
        WORKGROUP,
        TABLE,
        RANK,
        BAND_SUMS,
        SUM_BAND,
        RULES,
        CUT_IN_C,
        source!("sieve/windowed"),
    ],
};

static PACK: Kernel = Kernel {
    name: "sieve_pack",
    parameters: &[&[A.columns, C.columns, "capacity"]],
    bindings: &[&A.read(), &C.write()],
    constants: &[],
    sources: &[source!("sieve/pack")],
};

pub(crate) struct Windowed {
    a: DeviceCsr,
    bands: Bands,
    cols: u32,
    semiring: Semiring,
    pub products: u64,
}

impl Windowed {
    /// The product with its bands built, if its rows are dense and many enough to gain by them.
    pub(crate) async fn if_it_pays(
        job: &mut Job,
        a: &DeviceCsr,
        b: Right<'_>,
        cols: u32,
        semiring: &Semiring,
    ) -> Result<Option<Self>> {
        let device = job.device.clone();
        let (tuning, cells) = (&device.tuning, u64::from(a.rows) * u64::from(cols));
        let least_products = (cells / tuning.pruning.sparsity)
            .max(u64::from(a.nnz) * u64::from(b.bands(tuning)) / 2);
        // Half of a cap is left for the candidates and the result.
        let has_room = b.segments(tuning)
            <= u64::from(tuning.pruning.entry_segments) * u64::from(b.csr.nnz)
            && b.band_bytes(tuning) <= job.room().map_or(u64::MAX, |room| room / 2);
        if a.rows < tuning.pruning.least_rows || a.longest_row > tuning.long_row || !has_room {
            return Ok(None);
        }
        let built = async {
            let products = b.products(job, a).await?;
            let pays = products > least_products
                && b.shortest_heavy_row(job, a, 0..a.rows, tuning.spread.row_products)
                    .await?
                    .is_none();
            let bands = pays.then(|| Bands::build(job, b)).transpose()?;
            Ok::<_, Error>(bands.map(|bands| Self {
                a: a.clone(),
                bands,
                cols,
                semiring: semiring.clone(),
                products,
            }))
        };
        match built.await {
            Err(error) if error.is_too_large() => job.finish().await.map(|()| None),
            built => built,
        }
    }

    /// These rows of the result, finished.
    pub(crate) async fn rows(
        &self,
        job: &mut Job,
        sieve: &Sieve,
        rows: Range<u32>,
    ) -> Result<DeviceCsr> {
        let (kind, tuning) = (self.a.kind, job.device.tuning.pruning);
        let band = job.device.tuning.band(kind).slots;
        let crowd = sieve.pruning.top_k.map(|k| k.saturating_add(k.max(tuning.spare_candidates)));
        // Under a threshold alone this is a guess, which follows the longest row of the wave before.
        let least = crowd.unwrap_or(0).saturating_add(band).min(self.cols);
        let mut capacity = least;
        let mut stack = Stack::new(kind, (rows.end - rows.start, self.cols));
        while let Some(run) = stack.next_run(rows.start, wave_rows(job, kind, capacity)) {
            let count = run.end - run.start;
            let places =
                Extent { total: u64::from(count) * u64::from(capacity), greatest: capacity };
            let waiting =
                DeviceCsr::allocate(job, kind, (count, self.cols), places, Purpose::Scratch)?;
            let arguments = (waiting.bind(&C, self.bands.bind(sieve.arguments(&self.a))))
                .word("first_row", run.start)
                .word("capacity", capacity)
                .word("crowd", crowd.unwrap_or(u32::MAX));
            let variant = bands::summing(&WINDOWED, &job.device.tuning, kind);
            let work = (self.products / u64::from(self.a.rows) + u64::from(self.cols / 4))
                * u64::from(count);
            job.launch_long(
                &variant.scalar(kind).semiring(&self.semiring),
                count,
                &arguments,
                work,
            )?;
            let scan = Scan::reduce(job, &waiting.pattern, count)?;
            let entries = scan.extent(job).await?;
            let has_fitted = entries.greatest <= capacity;
            capacity =
                entries.greatest.saturating_add(entries.greatest / 2).clamp(least, self.cols);
            if !has_fitted {
                continue;
            }
            let packed =
                DeviceCsr::allocate(job, kind, (count, self.cols), entries, stack.purpose(count))?;
            scan.write(job, &packed.pattern)?;
            let arguments = packed.bind(&C, waiting.bind(&A, arguments));
            job.launch(&Variant::new(&PACK, tuning.pack_lanes).scalar(kind), count, &arguments)?;
            job.finish().await?;
            stack.push(job, packed)?;
        }
        stack.finish(job).await
    }
}

/// The rows whose candidates fit the scratch, and leave room under a cap for those that stay.
fn wave_rows(job: &Job, kind: ScalarKind, capacity: u32) -> u32 {
    let bytes = (job.binding_room() / 5 * 2).min(job.device.tuning.pruning.scratch_bytes);
    (bytes / (4 + u64::from(capacity) * (4 + kind.bytes()))) as u32
}

pub(super) fn variants(
    tuning: &crate::runtime::tuning::Tuned,
    kind: ScalarKind,
    semiring: &Semiring,
) -> [Variant; 2] {
    let windowed = bands::summing(&WINDOWED, tuning, kind).scalar(kind).semiring(semiring);
    [windowed, Variant::new(&PACK, tuning.pruning.pack_lanes).scalar(kind)]
}
