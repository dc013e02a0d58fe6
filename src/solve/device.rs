//! The stages of conjugate gradients on a device. With the product, an iteration is four launches.

use std::sync::Arc;

use super::stage::{Goal, Moment, Stage, Vectors};
use super::{Convergence, Ending};
use crate::backend::{Binding, Item, Kernel, Source, Variant, source};
use crate::matrix::device_dense::DeviceDense;
use crate::matrix::roles::{DenseRole, X};
use crate::ops::live::{DeviceTriplets, TALLY, TALLY_CONSTANTS};
use crate::primitives::LANES;
use crate::primitives::columns::{COLUMNS, Columns, LANE_ROWS};
use crate::runtime::{Arguments, Device, Job, Lease, Purpose, Recording};
use crate::{Pending, Result, ScalarKind, Semiring, Step, Value};

const R: DenseRole = DenseRole { values: "r_values", first: "r_first", stride: "r_stride" };
const P: DenseRole = DenseRole { values: "p_values", first: "p_first", stride: "p_stride" };
const Q: DenseRole = DenseRole { values: "q_values", first: "q_first", stride: "q_stride" };
const Z: DenseRole = DenseRole { values: "z_values", first: "z_first", stride: "z_stride" };
const U: DenseRole = DenseRole { values: "u_values", first: "u_first", stride: "u_stride" };
const V: DenseRole = DenseRole { values: "v_values", first: "v_first", stride: "v_stride" };
const WEIGHTS: (&str, &str) = ("weights", "has_weights");

const RELATIVE: [&str; 2] = ["relative_low", "relative_high"];
const ABSOLUTE: [&str; 2] = ["absolute_low", "absolute_high"];
const AIM: [&str; 2] = ["aim_low", "aim_high"];
const LEAST: [&str; 2] = ["least_low", "least_high"];
const UNDERFLOW: [&str; 2] = ["underflow_low", "underflow_high"];

const STATE_WORDS: u32 = 12;
/// Where the residual lies among those words.
const RESIDUAL_WORD: usize = 10;
const STATE_CONSTANTS: &[(&str, u32)] = &[
    ("STATE_WORDS", STATE_WORDS),
    ("RUNNING", Ending::Unfinished as u32),
    ("CONVERGED", Ending::Converged as u32),
    ("ZERO_RIGHT_SIDE", Ending::ZeroRightSide as u32),
    ("OUT_OF_ITERATIONS", Ending::OutOfIterations as u32),
    ("STALLED", Ending::Stalled as u32),
    ("BREAKDOWN", Ending::Breakdown as u32),
    ("DROPPED_TRIPLETS", Ending::DroppedTriplets as u32),
];

const fn read(name: &'static str) -> Binding {
    Binding::read(name, Item::Value)
}

const fn write(name: &'static str) -> Binding {
    Binding::write(name, Item::Value)
}

const AFTER: Binding = Binding::write("after", Item::Word);
const STATE: Source = source!("cg/state")
    .bindings(&[&[Binding::read("before", Item::Word), AFTER]])
    .constants(&[STATE_CONSTANTS])
    .flags(&["IN_PLACE"]);
const STATE_IN_PLACE: Source =
    STATE.bindings(&[&[AFTER]]).constants(&[STATE_CONSTANTS, &[("IN_PLACE", 1)]]);
const PLACES: Source = source!("cg/places").needs(&[COLUMNS]);
const TOTALS: Source = source!("cg/totals").needs(&[PLACES]).bindings(&[&[read("partials")]]);
const ITEMS: &[(&str, u32)] = &[("ITEMS", LANE_ROWS)];

static DOT: Kernel = Kernel {
    name: "cg_dot",
    parameters: &[&U.parameters(), &V.parameters(), &["plane"]],
    bindings: &[&[read(U.values), read(V.values), write("sums")]],
    constants: &[ITEMS],
    sources: &[PLACES, source!("cg/dot")],
};

static RESIDUAL: Kernel = Kernel {
    name: "cg_residual",
    parameters: &[&R.parameters(), &Q.parameters(), &["is_first", WEIGHTS.1]],
    bindings: &[&[read(Q.values), read(WEIGHTS.0), write(R.values), write("sums")]],
    constants: &[ITEMS],
    sources: &[STATE, TOTALS, source!("cg/residual")],
};

static DIRECTION: Kernel = Kernel {
    name: "cg_direction",
    parameters: &[
        &X.parameters(),
        &P.parameters(),
        &Z.parameters(),
        &["is_first", "is_preconditioned", "limit", WEIGHTS.1],
    ],
    bindings: &[&[read(Z.values), read(WEIGHTS.0), write(X.values), write(P.values)]],
    constants: &[ITEMS],
    sources: &[STATE, TOTALS, source!("cg/direction")],
};

static JUDGE: Kernel = Kernel {
    name: "cg_judge",
    parameters: &[
        &RELATIVE,
        &ABSOLUTE,
        &AIM,
        &LEAST,
        &UNDERFLOW,
        &["cols", "is_first", "may_resume"],
    ],
    bindings: &[&[read("b_norms"), read("r_norms")]],
    constants: &[],
    sources: &[STATE_IN_PLACE, source!("cg/judge")],
};

static DOUBT: Kernel = Kernel {
    name: "cg_doubt",
    parameters: &[&["cols"]],
    bindings: &[&[TALLY]],
    constants: &[TALLY_CONSTANTS],
    sources: &[STATE_IN_PLACE, source!("cg/doubt")],
};

fn parts(kind: ScalarKind) -> u32 {
    1 + u32::from(kind.is_complex())
}

fn variant(kernel: &'static Kernel, kind: ScalarKind) -> Variant {
    (Variant::new(kernel, LANES).scalar(kind.part()).semiring(&Semiring::PLUS_TIMES))
        .constant("PARTS", parts(kind))
}

/// The state of each right-hand side between two iterations.
#[derive(Clone)]
pub(super) struct States {
    words: Lease,
    cols: u32,
    kind: ScalarKind,
}

impl States {
    /// Starts these recordings at once, and gives the wait for the states after them.
    pub(super) fn read_after(
        &self,
        device: &Arc<Device>,
        recordings: &[&Recording],
    ) -> Result<Pending<'static, Vec<Convergence>>> {
        let words =
            Recording::start(device, recordings, (&self.words, (self.cols * STATE_WORDS).max(1)))?;
        let is_wide = self.kind.part() == ScalarKind::F64;
        let report = move |words: &[u32]| {
            use Ending::*;
            let endings =
                [Unfinished, Converged, ZeroRightSide, OutOfIterations, Stalled, DroppedTriplets];
            let ending = endings.into_iter().find(|&it| it as u32 == words[0]).unwrap_or(Breakdown);
            let (low, high) = (words[RESIDUAL_WORD], words[RESIDUAL_WORD + 1]);
            let residual = match is_wide {
                true => f64::from_bits(u64::from(high) << 32 | u64::from(low)),
                false => f32::from_bits(low).into(),
            };
            Convergence { ending, iterations: words[1], residual }
        };
        Ok(Pending::new(async move {
            Ok(words.await?.chunks_exact(STATE_WORDS as usize).map(report).collect())
        }))
    }

    /// The step that says so of each column that has ended, if some of these triplets were dropped.
    pub(super) async fn doubt(
        &self,
        device: &Arc<Device>,
        triplets: &DeviceTriplets,
    ) -> Result<Step> {
        let arguments = (Arguments::default().buffer("after", &self.words).word("cols", self.cols))
            .buffer(TALLY.name, &triplets.tally);
        let mut job = Job::new(device);
        job.launch_lanes(&variant(&DOUBT, self.kind), self.cols, &arguments)?;
        Step::of_job(job).await
    }
}

pub(super) struct Stages {
    vectors: Vectors<DeviceDense>,
    goal: Goal,
    columns: Columns,
    pub states: States,
    /// The states between an iteration's two stages.
    halfway: Lease,
    /// The partial sums of p·q, and those of r·r and r·z.
    curvatures: Lease,
    products: Lease,
}

impl Stages {
    pub(super) fn new(
        device: &Arc<Device>,
        vectors: Vectors<DeviceDense>,
        goal: Goal,
    ) -> Result<Self> {
        let (job, DeviceDense { rows, cols, kind, .. }) = (Job::new(device), vectors.x.clone());
        let columns = Columns::new((rows * parts(kind), cols), device.tuning.dense_workgroups);
        let state_words = u64::from(cols) * u64::from(STATE_WORDS);
        let plane_bytes = u64::from(columns.groups) * u64::from(cols) * kind.part().bytes();
        let states = States { words: job.scratch_words(state_words)?, cols, kind };
        // A monitor may be read before its step has run.
        device.write(&states.words, 0, &vec![0; 4 * state_words as usize])?;
        Ok(Self {
            vectors,
            goal,
            columns,
            states,
            halfway: job.scratch_words(state_words)?,
            curvatures: job.allocate(plane_bytes, Purpose::Scratch)?,
            products: job.allocate(2 * plane_bytes, Purpose::Scratch)?,
        })
    }

    pub(super) async fn step(&self, device: &Arc<Device>, stage: Stage) -> Result<Step> {
        let (mut job, Vectors { x, r, p, q, z, weights, b_norms, .. }) =
            (Job::new(device), &self.vectors);
        let shared = |is_first: bool| {
            let weights = weights.as_ref().map(|weights| &weights.values);
            Arguments::default()
                .optional(WEIGHTS, weights, &b_norms.values)
                .word("is_first", is_first.into())
        };
        match stage {
            Stage::Judge(moment) => self.judge(&mut job, moment)?,
            Stage::Residual { is_first } => {
                if !is_first {
                    self.dot(&mut job, [p, q], (&self.curvatures, 0))?;
                }
                let arguments = (r.bind(&R, q.bind(&Q, shared(is_first))))
                    .buffer("before", &self.states.words)
                    .buffer("after", &self.halfway)
                    .buffer("partials", &self.curvatures)
                    .buffer("sums", &self.products);
                self.launch(&mut job, &RESIDUAL, arguments)?;
            }
            Stage::Direction { is_first } => {
                if let Some(z) = z {
                    self.dot(&mut job, [r, z], (&self.products, 1))?;
                }
                let arguments = (x
                    .bind(&X, p.bind(&P, z.as_ref().unwrap_or(r).bind(&Z, shared(is_first)))))
                .buffer("before", &self.halfway)
                .buffer("after", &self.states.words)
                .buffer("partials", &self.products)
                .word("is_preconditioned", (z.is_some() || weights.is_some()).into())
                .word("limit", self.goal.limit);
                self.launch(&mut job, &DIRECTION, arguments)?;
            }
        }
        Step::of_job(job).await
    }

    fn judge(&self, job: &mut Job, moment: Moment) -> Result<()> {
        let States { ref words, cols, kind } = self.states;
        let [_, least_normal, _] = kind.float_limits();
        let real = |number| Value::F64(number).cast(kind.part());
        let arguments = (Arguments::default().buffer("after", words).word("cols", cols))
            .buffer("b_norms", &self.vectors.b_norms.values)
            .buffer("r_norms", &self.vectors.r_norms.values)
            .real(RELATIVE, real(self.goal.relative))
            .real(ABSOLUTE, real(self.goal.absolute))
            .real(AIM, real(Goal::AIM))
            .real(LEAST, real(Goal::least_share(kind)))
            .real(UNDERFLOW, real(self.goal.underflow(least_normal)))
            .word("is_first", (moment == Moment::Start).into())
            .word("may_resume", (moment == Moment::Pause).into());
        job.launch_lanes(&variant(&JUDGE, kind), cols, &arguments)
    }

    fn dot(
        &self,
        job: &mut Job,
        [u, v]: [&DeviceDense; 2],
        (sums, plane): (&Lease, u32),
    ) -> Result<()> {
        let arguments = Arguments::default().buffer("sums", sums).word("plane", plane);
        self.launch(job, &DOT, u.bind(&U, v.bind(&V, arguments)))
    }

    fn launch(&self, job: &mut Job, kernel: &'static Kernel, arguments: Arguments) -> Result<()> {
        job.launch(
            &variant(kernel, self.states.kind),
            self.columns.workgroups(),
            &self.columns.bind(arguments),
        )
    }
}

pub(crate) fn variants(kind: ScalarKind) -> Vec<Variant> {
    let kernels = [&DOT, &RESIDUAL, &DIRECTION, &JUDGE, &DOUBT]
        .into_iter()
        .filter(|_| kind.part().is_float());
    kernels.map(|kernel| variant(kernel, kind)).collect()
}
