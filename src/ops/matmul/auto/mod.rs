//! `auto`: rows are binned on the device, and each bin goes to the kernel that suits it.
//!
//! The analysis finds each row's products and columns, and cuts heavy rows into pieces. These tasks
//! are binned by products and counted (the symbolic phase), then binned again by entries and filled
//! (the numeric phase). Where every row is small, [`direct`] needs none of that.

mod bins;
mod direct;
mod kernels;
mod runs;
mod teams;

use bins::{BinLaunch, Bins, Extras};
use direct::Direct;
use kernels::{BIN_TASKS, LIST_TASKS, MAX_PIECES, TASK_WORDS, plain};

use super::part::Part;
use crate::matrix::device_csr::DeviceCsr;
use crate::matrix::roles::C;
use crate::primitives::bands::Right;
use crate::primitives::totals::{Totals, first_bin};
use crate::primitives::{LANES, scan};
use crate::runtime::tuning::Tuned;
use crate::runtime::{Arguments, Device, Job, Lease};
use crate::{Error, Result};

/// The two partitions in a part's totals.
const COUNTING: u32 = 0;
const FILLING: u32 = 1;

/// The most rows in a part: their tasks take half a binding, which leaves room for pieces.
pub(super) fn most_rows(device: &Device) -> u32 {
    (device.info.max_binding_bytes / (8 * TASK_WORDS)) as u32
}

pub(super) struct Binning {
    part: Part,
    arguments: Arguments,
    route: Route,
}

enum Route {
    Direct(Direct),
    Binned { bins: Bins, task_count: u32, work: u64 },
}

pub(super) async fn count(
    job: &mut Job,
    part: Part,
    arguments: Arguments,
    totals: &Lease,
) -> Result<Binning> {
    let device = job.device.clone();
    let tuning = &device.tuning;
    if let Some(direct) = Direct::choose(&part, tuning) {
        direct.count(job, &part, &arguments)?;
        return Ok(Binning { part, arguments, route: Route::Direct(direct) });
    }

    let lanes = direct::lane_merge(&part, tuning);
    let has_many_short_rows = part.row_count() >= lanes.least_rows
        && part.a.mean_length() <= lanes.ways.into()
        && part.typical_products() <= lanes.products.into();
    let suits_teams = tuning.team_table(part.a.kind).is_some()
        && part.row_count() >= tuning.teams.least_rows
        && part.has_regular_b(tuning);
    let extras = Extras {
        lanes: has_many_short_rows.then_some(lanes),
        team_rows: suits_teams.then_some(part.row_count()),
    };
    let mut bins = Bins::for_counting(extras, tuning);
    let runs = if suits_teams { runs::find(job, &part, &arguments)? } else { None };
    let summaries = job.scratch_words(4 * part.row_count())?;
    let analysing = (bins.bind(job, arguments.clone(), first_bin(COUNTING))?)
        .buffer("summaries", &summaries)
        .optional(runs::A_RUNS, runs.as_ref().map(|runs| &runs.a), &part.a.pattern)
        .word("piece_products", tuning.piece_products);
    let analysing = bins::bind_cuts(&tuning.fills(part.a.kind), analysing);
    compile_ahead(job, &part, extras, runs.is_some());
    analyse(job, tuning, &part, &analysing)?;
    let totals = Totals::read_now(job, totals).await?;

    // The sizes of the bins have 32 bits, so they are right only if this bound on them fits too.
    let pieces = totals.products() / u64::from(bins::least_piece(tuning));
    let rows = u64::from(part.row_count());
    Error::check_index(
        "the number of pieces of heavy rows",
        rows + pieces.min(rows * u64::from(MAX_PIECES)),
    )?;
    let task_count = totals.bin_sizes(COUNTING).iter().sum();
    let work = totals.products() + searches(&part, tuning, task_count);
    let tasks = job.scratch_words(TASK_WORDS * u64::from(task_count))?;
    job.launch_lanes(
        &kernels::list_rows(tuning),
        part.row_count(),
        &analysing.buffer("listed", &tasks),
    )?;
    let [a_run, b_run] = runs::mean_lengths(&part, &totals);
    let has_runs = runs.is_some() && a_run * b_run >= tuning.teams.run_gain;
    if has_runs {
        bins.count_runs(&tuning.teams);
    }
    let arguments = arguments
        .buffer("b_runs", runs.as_ref().map_or(&tasks, |runs| &runs.b))
        .buffer("tasks", &tasks)
        .buffer("leftovers", &job.scratch_words(task_count)?)
        .buffer("task_counts", &job.scratch_words(2 * task_count)?);
    launch_bins(job, bins.launches(totals.bin_sizes(COUNTING), &arguments), work)?;

    let bins = Bins::for_filling(extras, has_runs, tuning, part.a.kind);
    let arguments = bins.bind(job, arguments, first_bin(FILLING))?.word("task_count", task_count);
    job.launch_lanes(&plain(&BIN_TASKS), task_count, &arguments)?;
    Ok(Binning { part, arguments, route: Route::Binned { bins, task_count, work } })
}

/// Compiles the kernels that bin tasks. With cores to spare, it also compiles those of every bin, which
/// then takes no longer than the slowest, and saves waiting for each phase's in turn.
fn compile_ahead(job: &mut Job, part: &Part, extras: Extras, has_runs: bool) {
    const MANY_CORES: usize = 8;
    let (device, tuning, kind) = (&job.device, &job.device.tuning, part.a.kind);
    let listing = [kernels::list_rows(tuning), plain(&BIN_TASKS), plain(&LIST_TASKS)];
    let mut variants = Vec::from_iter(listing.into_iter().chain([kernels::analyse(tuning)]));
    let hash =
        tuning.last_hash(kind).map(|hash| part.with_values(kernels::fill_hash(tuning, hash)));
    if rayon::current_num_threads() >= MANY_CORES
        && !device.info.is_software
        && hash.is_some_and(|hash| !device.has_compiled(&hash))
    {
        let fills = Bins::for_filling(extras, has_runs, tuning, kind).variants();
        variants.extend(fills.map(|fill| part.with_values(fill)));
        variants.extend(Bins::for_counting(extras, tuning).variants());
        variants.extend(scan::variants(tuning));
    }
    job.expect(variants);
}

/// The kernels run side by side, the largest tasks first. One that takes leftovers comes after them.
fn launch_bins(job: &mut Job, mut launches: Vec<BinLaunch>, work: u64) -> Result<()> {
    launches.reverse();
    launches.sort_by_key(|launch| launch.takes_leftovers);
    launches.iter().enumerate().try_for_each(|(index, launch)| {
        if index > 0 && !launch.takes_leftovers {
            job.alongside();
        }
        job.launch_long(&launch.variant, launch.workgroups, &launch.arguments, work)
    })
}

/// Longer rows of A are factored. A heavy row's pieces are equal ranges of columns, so where B is very
/// wide, one piece may get all its products. Then it is factored too.
pub(super) async fn max_length(job: &mut Job, part: &Part) -> Result<u32> {
    /// Factoring makes any longer row shorter.
    const SHORT: u32 = 16;
    let (long_row, most) = (job.device.tuning.long_row, job.device.tuning.spread.row_products);
    let piece_columns = part.b.cols.div_ceil(MAX_PIECES).min(part.b.longest_row);
    if u64::from(part.a.longest_row.min(long_row)) * u64::from(piece_columns) <= most.into() {
        return Ok(long_row);
    }
    let b = Right { csr: &part.b, is_transposed: false };
    let heavy = b.shortest_heavy_row(job, &part.a, part.rows.clone(), most).await?;
    Ok(heavy.map_or(long_row, |length| (length - 1).max(SHORT).min(long_row)))
}

/// The work, beyond its products, of a long row that could not be factored: each of its pieces
/// searches every row of B.
fn searches(part: &Part, tuning: &Tuned, task_count: u32) -> u64 {
    let longest = part.a.longest_row.min(part.max_length);
    if longest > tuning.long_row {
        u64::from(longest) * u64::from(task_count.min(MAX_PIECES))
    } else {
        0
    }
}

fn analyse(job: &mut Job, tuning: &Tuned, part: &Part, arguments: &Arguments) -> Result<()> {
    let filling =
        (f64::from(2 * LANES * tuning.binning.analysis_items) / part.a.mean_length()) as u32;
    let block_rows = 1
        << filling
            .min(part.row_count() / tuning.binning.analysis_workgroups)
            .clamp(1, LANES)
            .ilog2();
    // Spans cost two more loads an entry, and only rows too large to share a workgroup gain by them.
    let find_spans = part.most_products() > u64::from(tuning.counts[0].slots / 4);
    let arguments =
        arguments.clone().word("block_rows", block_rows).word("find_spans", find_spans.into());
    job.launch(&kernels::analyse(tuning), part.row_count().div_ceil(block_rows), &arguments)
}

impl Binning {
    pub(super) fn fill(self, job: &mut Job, c: &DeviceCsr, totals: &Totals) -> Result<()> {
        let Self { part, arguments, route } = self;
        let arguments = c.bind(&C, arguments);
        match route {
            Route::Direct(direct) => direct.fill(job, (&part, c), totals, arguments),
            Route::Binned { bins, task_count, work } => {
                let listed_count: u32 = totals.bin_sizes(FILLING).iter().sum();
                let listed = job.scratch_words(TASK_WORDS * u64::from(listed_count))?;
                let listing =
                    arguments.clone().buffer("offsets", &c.pattern).buffer("listed", &listed);
                job.launch_lanes(&plain(&LIST_TASKS), task_count, &listing)?;
                let arguments = arguments.buffer("tasks", &listed);
                let mut launches = bins.launches(totals.bin_sizes(FILLING), &arguments);
                for launch in &mut launches {
                    launch.variant = part.with_values(launch.variant.clone());
                }
                launch_bins(job, launches, work)
            }
        }
    }
}

pub(crate) fn variants(
    tuning: &Tuned,
    kind: crate::ScalarKind,
    semiring: &crate::Semiring,
) -> Vec<crate::backend::Variant> {
    let table = tuning.team_table(kind);
    let extras = Extras { lanes: Some(tuning.lane_merge), team_rows: table.map(|_| 1) };
    let mut counts = Vec::from_iter(Bins::for_counting(extras, tuning).variants());
    let mut fills = Vec::from_iter(Bins::for_filling(extras, true, tuning, kind).variants());
    for empty_rows in [1, tuning.lane_merge.empty_rows] {
        let lanes = crate::runtime::tuning::LaneMerge { empty_rows, ..tuning.lane_merge };
        let [count, fill] = kernels::lane_merges(lanes, false);
        counts.push(count);
        fills.push(fill);
    }
    counts.extend(tuning.counts[1..].iter().copied().map(kernels::count_all));
    fills.extend(tuning.last_window(kind).map(kernels::fill_all_window));
    if let Some(table) = table {
        let (teams, every_row) = (&tuning.teams, teams::Tasks::EveryRow);
        counts.extend([every_row, teams::Tasks::Runs].map(|tasks| teams::count(teams, tasks)));
        counts.extend([runs::finding(teams), plain(&kernels::LIST_LARGE)]);
        fills.push(teams::fill(teams, table, every_row));
        let expand = |items| kernels::fill_all_expand(32, items, kind);
        fills.extend(tuning.shared_items(kind).map(expand));
    }
    [kernels::analyse(tuning), kernels::list_rows(tuning), plain(&BIN_TASKS), plain(&LIST_TASKS)]
        .into_iter()
        .chain(counts)
        .chain(fills.into_iter().map(|fill| fill.scalar(kind).semiring(semiring)))
        .collect()
}
