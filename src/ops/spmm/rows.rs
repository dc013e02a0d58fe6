//! The launches of a sparse-times-dense product.

use super::schedule::{self, CLASSES, Schedule};
use crate::backend::{Binding, Item, Kernel, Source, Variant, source};
use crate::matrix::device_csr::DeviceCsr;
use crate::matrix::device_dense::{DeviceDense, PACK, PACKS, packing};
use crate::matrix::roles::{A, X, Y};
use crate::primitives::{INTEGERS, TEAM};
use crate::runtime::{Arguments, Job, Purpose, tuning};
use crate::{Error, Result, Semiring, Value};

const X_PACKS: Binding = Binding::read(X.values, Item::Pack);
const Y_PACKS: Binding = Binding::write(Y.values, Item::Pack);

pub(crate) const ALPHA: [&str; 4] =
    ["alpha_low", "alpha_high", "alpha_imaginary_low", "alpha_imaginary_high"];
const BETA: [&str; 4] = ["beta_low", "beta_high", "beta_imaginary_low", "beta_imaginary_high"];
const SHAPE: &[&str] = &["packs", "breadth_bits", "depth_bits", "groups", "has_alpha", "has_beta"];
const TASKS: Binding = Binding::read("tasks", Item::Quad);
const GATHER: Source = source!("spmm/gather").needs(&[INTEGERS, PACKS]).flags(&["CARRY"]);
/// Sums the rows of X that entries of A select.
const GATHER_PRODUCTS: Source =
    GATHER.parameters(&[&X.parameters(), &[A.columns]]).bindings(&[&A.read(), &[X_PACKS]]);
/// Sums rows of partial sums, which are given as X.
const GATHER_CARRIES: Source =
    GATHER.parameters(&[&X.parameters()]).bindings(&[&[X_PACKS]]).constants(&[&[("CARRY", 1)]]);
const RUN: Source = source!("spmm/rows")
    .needs(&[INTEGERS, TEAM, PACKS])
    .parameters(&[&Y.parameters(), &ALPHA, &BETA, SHAPE])
    .bindings(&[&[Y_PACKS]])
    .flags(&["SCHEDULED", "LISTED"]);
const UNLISTED_PARAMETERS: &[&[&str]] = &[&["first_task", "end_task"]];

static ROWS: Kernel = Kernel {
    name: "spmm_rows",
    parameters: UNLISTED_PARAMETERS,
    bindings: &[],
    constants: &[],
    sources: &[GATHER_PRODUCTS, RUN],
};

static LISTED: Kernel = Kernel {
    name: "spmm_listed",
    parameters: &[&CLASSES],
    bindings: &[&[TASKS, Binding::write("partials", Item::Pack)]],
    constants: &[schedule::CONSTANTS, &[("SCHEDULED", 1), ("LISTED", 1)]],
    sources: &[GATHER_PRODUCTS, RUN],
};

static CARRY: Kernel = Kernel {
    name: "spmm_carry",
    parameters: UNLISTED_PARAMETERS,
    bindings: &[&[TASKS]],
    constants: &[&[("SCHEDULED", 1)]],
    sources: &[GATHER_CARRIES, RUN],
};

/// Y = α·A·X + β·Y, for operands whose shapes fit.
pub(crate) struct Spmm<'a> {
    pub a: &'a DeviceCsr,
    pub x: &'a DeviceDense,
    pub y: &'a DeviceDense,
    pub semiring: &'a Semiring,
    pub alpha: Option<Value>,
    /// Without it, Y is not read.
    pub beta: Option<Value>,
}

fn gathering(kernel: &'static Kernel, tuning: &tuning::Spmm, is_packed: bool) -> Variant {
    packing(Variant::new(kernel, tuning.lanes), is_packed)
        .constant("LANE_BITS", tuning.lanes.ilog2())
        .constant("ITEMS", if is_packed { tuning.pack_items } else { tuning.items })
}

impl Spmm<'_> {
    /// Finishes the schedules, if the rows need any, and leaves the product's launches in the job.
    pub(crate) async fn launch(&self, job: &mut Job) -> Result<()> {
        let (tuning, teams) = (job.device.tuning.spmm, Teams::new(job, self.x, self.y));
        let stride = teams.packs * if teams.is_packed { PACK } else { 1 };
        let sum_bytes = u64::from(stride) * self.a.kind.bytes();
        let schedules = schedule::schedules(job, self.a, sum_bytes).await?;
        if schedules.is_empty() {
            let lane_entries =
                if teams.breadth_bits == 0 { tuning.lane_entries } else { tuning.abreast_entries };
            let depth =
                (self.a.mean_length().round() as u32).div_ceil(lane_entries).next_power_of_two();
            let teams = Teams { depth_bits: teams.depth_bits.min(depth.ilog2()), ..teams };
            let arguments = self.arguments().word("first_task", 0).word("end_task", self.a.rows);
            return self.run(job, &ROWS, teams, teams.groups(self.a.rows, u32::MAX), arguments);
        }
        schedules.into_iter().try_for_each(|schedule| self.follow(job, schedule, teams, stride))
    }

    /// Launches a schedule's tasks, whose partial sums are `stride` values apart, and then its carries.
    fn follow(&self, job: &mut Job, schedule: Schedule, teams: Teams, stride: u32) -> Result<()> {
        let Schedule { tasks, classes, carries } = schedule;
        let bytes = u64::from(classes[0]) * u64::from(stride) * self.a.kind.bytes();
        let partials = job.allocate(bytes, Purpose::Scratch)?;
        let arguments = self.arguments().buffer("tasks", &tasks).buffer("partials", &partials);
        let groups =
            classes.iter().rev().zip(0..).map(|(&size, bits)| teams.groups(size, bits)).sum();
        let listed = (CLASSES.iter().zip(&classes))
            .fold(arguments.clone(), |arguments, (name, &size)| arguments.word(name, size));
        self.run(job, &LISTED, teams, groups, listed)?;

        let first: u32 = classes.iter().sum();
        let partials = DeviceDense { first: 0, stride, values: partials, ..self.x.clone() };
        let arguments = partials
            .bind(&X, arguments)
            .word("first_task", first)
            .word("end_task", first + carries);
        self.run(job, &CARRY, teams, teams.groups(carries, u32::MAX), arguments)
    }

    fn arguments(&self) -> Arguments {
        (self.y.bind(&Y, self.x.bind(&X, self.a.arguments())))
            .value(ALPHA, self.alpha.unwrap_or(Value::zero(self.a.kind)))
            .word("has_alpha", self.alpha.is_some().into())
            .value(BETA, self.beta.unwrap_or(Value::zero(self.a.kind)))
            .word("has_beta", self.beta.is_some().into())
    }

    /// Launches `groups` workgroups for each tile of columns.
    fn run(
        &self,
        job: &mut Job,
        kernel: &'static Kernel,
        teams: Teams,
        groups: u32,
        arguments: Arguments,
    ) -> Result<()> {
        let variant = gathering(kernel, &job.device.tuning.spmm, teams.is_packed);
        let tiles = teams.packs.div_ceil(1 << teams.breadth_bits);
        let workgroups =
            Error::check_index("the number of workgroups", u64::from(groups) * u64::from(tiles))?;
        let arguments = (arguments.word("packs", teams.packs).word("groups", groups))
            .word("breadth_bits", teams.breadth_bits)
            .word("depth_bits", teams.depth_bits);
        // A pack costs well under a product of two sparse matrices.
        let work =
            if kernel == &CARRY { 0 } else { u64::from(self.a.nnz) * u64::from(teams.packs) / 4 };
        job.launch_long(
            &variant.scalar(self.a.kind).semiring(self.semiring),
            workgroups,
            &arguments,
            work,
        )
    }
}

/// How lanes are laid over the columns of X and the entries of a row.
#[derive(Clone, Copy)]
struct Teams {
    lanes: u32,
    is_packed: bool,
    /// In a row of X; a pack is one value unless `is_packed`.
    packs: u32,
    breadth_bits: u32,
    /// A team is at most 2^this lanes deep.
    depth_bits: u32,
}

impl Teams {
    fn new(job: &Job, x: &DeviceDense, y: &DeviceDense) -> Self {
        let is_packed = x.is_packed && y.is_packed;
        let packs = if is_packed { x.cols.div_ceil(PACK) } else { x.cols };
        let breadth_bits =
            packs.min(job.device.tuning.spmm.most_abreast).next_power_of_two().ilog2();
        let depth_bits = job.device.team_width().ilog2().saturating_sub(breadth_bits);
        Self { lanes: job.device.tuning.spmm.lanes, is_packed, packs, breadth_bits, depth_bits }
    }

    /// The workgroups for so many tasks, whose teams need be no deeper than 2^`depth_bits`.
    fn groups(self, tasks: u32, depth_bits: u32) -> u32 {
        tasks.div_ceil(self.lanes >> (self.breadth_bits + self.depth_bits.min(depth_bits)))
    }
}

pub(super) fn variants(
    tuning: &crate::runtime::tuning::Tuned,
    kind: crate::ScalarKind,
    semiring: &Semiring,
) -> Vec<Variant> {
    ([&ROWS, &LISTED, &CARRY].into_iter())
        .flat_map(|kernel| {
            [false, true].map(|is_packed| gathering(kernel, &tuning.spmm, is_packed))
        })
        .map(|variant| variant.scalar(kind).semiring(semiring))
        .collect()
}
