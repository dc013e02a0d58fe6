//! Balances skewed rows: sorts them into classes by length, and cuts the long ones into pieces.

use std::ops::Range;

use crate::Result;
use crate::backend::{Binding, Item, Kernel, Source, Variant, source};
use crate::matrix::device_csr::DeviceCsr;
use crate::matrix::roles::A;
use crate::primitives::totals::{self, PARTITION, Totals, first_bin};
use crate::primitives::{INTEGERS, LANES};
use crate::runtime::{Arguments, Job, Lease, Runs};

/// The parameters that give the tasks of each class. The first class holds the pieces; after it,
/// each holds rows of up to half the length of the one before.
pub(super) const CLASSES: [&str; 8] =
    ["class_0", "class_1", "class_2", "class_3", "class_4", "class_5", "class_6", "class_7"];
pub(super) const CONSTANTS: &[(&str, u32)] = &[("CLASSES", CLASSES.len() as u32)];

const PARAMETERS: &[&[&str]] = &[&["first_row", "end_row", "piece_length", "shortest_class"]];
const SOURCES: &[Source] = &[INTEGERS, PARTITION, source!("spmm/schedule").flags(&["LIST"])];

static COUNT: Kernel = Kernel {
    name: "schedule_count",
    parameters: PARAMETERS,
    bindings: &[&[A.read()[0]]],
    constants: &[CONSTANTS],
    sources: SOURCES,
};

static LIST: Kernel = Kernel {
    name: "schedule_list",
    parameters: PARAMETERS,
    bindings: &[&[A.read()[0], Binding::write("tasks", Item::Quad)]],
    constants: &[CONSTANTS, &[("LIST", 1)]],
    sources: SOURCES,
};

/// The tasks of a run of rows: those of each class, and then the carries.
pub(super) struct Schedule {
    pub tasks: Lease,
    pub classes: Vec<u32>,
    /// The rows that were cut.
    pub carries: u32,
}

/// The finished schedules, for partial sums of `sum_bytes` a piece. There are none if the rows are so
/// alike that they need none. Rows that are too many for one list have several if one row is very long,
/// and else none.
pub(super) async fn schedules(
    job: &mut Job,
    a: &DeviceCsr,
    sum_bytes: u64,
) -> Result<Vec<Schedule>> {
    let tuning = job.device.tuning.spmm;
    let alike = ((tuning.spread * a.mean_length()) as u32).max(2 * tuning.shortest_class);
    if a.longest_row <= alike.min(tuning.piece_length) {
        return Ok(Vec::new());
    }
    // A row that is cut has at most two pieces for each whole length, and their sums share a binding.
    let binding = job.device.info.max_binding_bytes;
    let fitting = (2 * u64::from(a.nnz))
        .div_ceil((binding / sum_bytes.max(1)).max(1))
        .min(a.longest_row.into());
    let arguments = (a.arguments().word("first_bin", first_bin(0)))
        .word("piece_length", tuning.piece_length.max(a.longest_row.isqrt()).max(fitting as u32))
        .word("shortest_class", tuning.shortest_class);
    let (mut runs, mut all) = (Runs::of(0..a.rows as usize), Vec::new());
    while let Some(rows) = runs.next_rows() {
        let count = rows.end - rows.start;
        match schedule(job, rows, arguments.clone()).await? {
            Some(schedule) => all.extend(runs.settle(Ok(schedule))?),
            None if count > 1 && a.longest_row > job.device.tuning.spread.length => {
                runs.aim_for((count / 2).into());
            }
            None => return Ok(Vec::new()),
        }
    }
    Ok(all)
}

/// The finished schedule of these rows, unless their list would not fit a binding.
async fn schedule(
    job: &mut Job,
    rows: Range<u32>,
    arguments: Arguments,
) -> Result<Option<Schedule>> {
    let (count, totals) = (rows.end - rows.start, totals::zeroed(job)?);
    let arguments =
        arguments.buffer("totals", &totals).word("first_row", rows.start).word("end_row", rows.end);
    job.launch_lanes(&Variant::new(&COUNT, LANES), count, &arguments)?;
    let totals = Totals::read_now(job, &totals).await?;
    let sizes = totals.bin_sizes(0);
    let words = 4 * u64::from(sizes.iter().sum::<u32>());
    if 4 * words > job.device.info.max_binding_bytes {
        return Ok(None);
    }
    let tasks = job.scratch_words(words)?;
    job.launch_lanes(&Variant::new(&LIST, LANES), count, &arguments.buffer("tasks", &tasks))?;
    job.finish().await?;
    Ok(Some(Schedule {
        tasks,
        classes: sizes[..CLASSES.len()].into(),
        carries: sizes[CLASSES.len()],
    }))
}

pub(super) fn variants() -> Vec<Variant> {
    vec![Variant::new(&COUNT, LANES), Variant::new(&LIST, LANES)]
}
