//! A right operand B cut into bands of columns, each narrow enough to have its sums on chip.
//!
//! Bands are made by counting, from B or from its transpose alike, with no sort and no read-back.

use std::ops::Range;

use crate::backend::{Binding, Item, Kernel, Source, Variant, source};
use crate::matrix::device_csr::DeviceCsr;
use crate::matrix::roles::{A, B, C, LEFT, ROW_SEARCH};
use crate::primitives::scan::Scan;
use crate::primitives::totals::{self, TALLY, Totals};
use crate::primitives::walk::{ADD_BATCH, WALK, walking};
use crate::primitives::{LANES, MASK_BITS, WIDE};
use crate::runtime::tuning::{Table, Tuned};
use crate::runtime::{Arguments, Job, Lease, Purpose};
use crate::{Result, ScalarKind};

pub(crate) const BAND_SUMS: Source = source!("bands/sums").flags(&["PRESENCE"]);
pub(crate) const SUM_BAND: Source = source!("bands/sum_band")
    .needs(&[WALK, BAND_SUMS, ADD_BATCH.needs(&[WALK, BAND_SUMS])])
    .parameters(&[&[A.columns, "inner"]])
    .bindings(&[&A.read()]);

const BUILD_PARAMETERS: &[&[&str]] =
    &[&[A.columns, C.columns, "is_transposed", "band_columns", "inner"]];
const BUILD_SOURCES: &[Source] = &[ROW_SEARCH, source!("bands/build").flags(&["SCATTER"])];
const COUNTS: Binding = Binding::write("counts", Item::AtomicWord);

static COUNT: Kernel = Kernel {
    name: "bands_count",
    parameters: BUILD_PARAMETERS,
    bindings: &[&[COUNTS]],
    constants: &[],
    sources: BUILD_SOURCES,
};

static SCATTER: Kernel = Kernel {
    name: "bands_scatter",
    parameters: BUILD_PARAMETERS,
    bindings: &[&A.read(), &C.write(), &[COUNTS]],
    constants: &[&[("SCATTER", 1)]],
    sources: BUILD_SOURCES,
};

const ITEMS: u32 = 8;

static PRODUCTS: Kernel = Kernel {
    name: "count_products",
    parameters: &[&["entries", A.columns, "are_offsets"]],
    bindings: &[&[A.read()[0], Binding::read("lengths", Item::Word)]],
    constants: &[&[("ITEMS", ITEMS)]],
    sources: &[WIDE, TALLY, source!("bands/products")],
};

static HEAVY: Kernel = Kernel {
    name: "find_heavy_row",
    parameters: &[&["rows", "are_offsets", "most_products"]],
    bindings: &[&[Binding::read("lengths", Item::Word), Binding::write("found", Item::AtomicWord)]],
    constants: &[],
    sources: &[LEFT, source!("bands/heavy")],
};

/// A sparse right operand, stored as it is or as its transpose.
#[derive(Clone, Copy)]
pub(crate) struct Right<'a> {
    pub csr: &'a DeviceCsr,
    pub is_transposed: bool,
}

impl Right<'_> {
    fn shape(self) -> (u32, u32) {
        let DeviceCsr { rows, cols, .. } = *self.csr;
        if self.is_transposed { (cols, rows) } else { (rows, cols) }
    }

    pub(crate) fn bands(self, tuning: &Tuned) -> u32 {
        self.shape().1.div_ceil(tuning.band(self.csr.kind).slots)
    }

    /// A segment is the part of one row in one band. Each takes two words to build.
    pub(crate) fn segments(self, tuning: &Tuned) -> u64 {
        u64::from(self.bands(tuning)) * u64::from(self.shape().0)
    }

    /// About what the bands take.
    pub(crate) fn band_bytes(self, tuning: &Tuned) -> u64 {
        4 * self.segments(tuning) + u64::from(self.csr.nnz) * (4 + self.csr.kind.bytes())
    }

    /// Launches the count of each segment's entries.
    fn count(self, job: &mut Job, band_columns: u32, segments: u64) -> Result<(Lease, Arguments)> {
        let counts = job.scratch_words(segments)?;
        job.clear_words(&counts, segments as u32);
        let arguments = (self.csr.arguments().buffer("counts", &counts))
            .word(C.columns, 0)
            .word("is_transposed", self.is_transposed.into())
            .word("band_columns", band_columns)
            .word("inner", self.shape().0);
        job.launch_lanes(&Variant::new(&COUNT, LANES), self.csr.nnz, &arguments)?;
        Ok((counts, arguments))
    }

    /// A's arguments, with the lengths of this one's rows.
    fn with_lengths(self, job: &mut Job, a: &DeviceCsr) -> Result<Arguments> {
        let lengths = match self.is_transposed {
            true => self.count(job, u32::MAX, self.shape().0.into())?.0,
            false => self.csr.pattern.clone(),
        };
        let are_offsets = (!self.is_transposed).into();
        Ok(a.arguments().buffer("lengths", &lengths).word("are_offsets", are_offsets))
    }

    /// The products of A with this. Finishes the job's commands so far.
    pub(crate) async fn products(self, job: &mut Job, a: &DeviceCsr) -> Result<u64> {
        let totals = totals::zeroed(job)?;
        let arguments = self.with_lengths(job, a)?.buffer("totals", &totals);
        job.launch_lanes(&Variant::new(&PRODUCTS, LANES), a.nnz.div_ceil(ITEMS), &arguments)?;
        Ok(Totals::read_now(job, &totals).await?.products())
    }

    /// The length of the shortest of these rows of A that has more than `most` products. Rows
    /// beyond the table's `long_row` do not count. It launches and waits only if there can be one.
    pub(crate) async fn shortest_heavy_row(
        self,
        job: &mut Job,
        a: &DeviceCsr,
        rows: Range<u32>,
        most: u32,
    ) -> Result<Option<u32>> {
        if self.csr.nnz <= most {
            return Ok(None);
        }
        let (found, count) = (job.zeroed_words(1)?, rows.end - rows.start);
        let arguments = (self.with_lengths(job, a)?.buffer("found", &found))
            .word("rows", count)
            .word("a_first_row", rows.start)
            .word("max_length", job.device.tuning.long_row)
            .word("most_products", most);
        job.launch_lanes(&Variant::new(&HEAVY, LANES), count, &arguments)?;
        let found = job.read_now(&found, 1).await?[0];
        Ok((found != 0).then_some(!found))
    }
}

/// Laid out as a matrix with a row for each segment, band after band. A segment's columns count from
/// the start of its band, and are in no order.
pub(crate) struct Bands {
    segments: DeviceCsr,
    inner: u32,
    pub count: u32,
}

impl Bands {
    pub(crate) fn build(job: &mut Job, right: Right<'_>) -> Result<Self> {
        let (b, device) = (right.csr, job.device.clone());
        let (columns, rows) = (device.tuning.band(b.kind).slots, right.segments(&device.tuning));
        let (counts, arguments) = right.count(job, columns, rows)?;
        let shape = (rows as u32, columns);
        let segments = DeviceCsr::allocate(job, b.kind, shape, b.extent(), Purpose::Scratch)?;
        Scan::reduce(job, &counts, segments.rows)?.write(job, &segments.pattern)?;
        let scatter = Variant::new(&SCATTER, LANES).scalar(b.kind);
        job.launch_lanes(&scatter, b.nnz, &segments.bind(&C, arguments))?;
        Ok(Self { segments, inner: right.shape().0, count: right.bands(&device.tuning) })
    }

    /// Binds the bands as B, for [`SUM_BAND`].
    pub(crate) fn bind(&self, arguments: Arguments) -> Arguments {
        self.segments.bind(&B, arguments).word("inner", self.inner).word("bands", self.count)
    }
}

/// A kernel around [`SUM_BAND`]. Its `table` is a bitmap of the band.
pub(crate) fn summing(kernel: &'static Kernel, tuning: &Tuned, kind: ScalarKind) -> Variant {
    let band = tuning.band(kind);
    walking(kernel, Table { slots: band.slots / MASK_BITS, ..band }).constant("BAND", band.slots)
}

pub(crate) fn variants(kind: ScalarKind) -> Vec<Variant> {
    vec![
        Variant::new(&COUNT, LANES),
        Variant::new(&SCATTER, LANES).scalar(kind),
        Variant::new(&PRODUCTS, LANES),
        Variant::new(&HEAVY, LANES),
    ]
}
