//! Conjugate gradients as steps, and the two ways to run them: all recorded, or until they end.

use super::stage::{Goal, Moment, Stage, Vectors};
use super::{Convergence, Ending, Monitor, device, host};
use crate::resident::Resident;
use crate::{Context, DenseMatrix, Error, LiveTriplets, Matrix, Pending, Result, Step, Value};

/// Jacobi's weights, from the diagonal `d`.
pub(super) const RECIPROCAL: &str = "1 / d";

/// Each iteration of a step holds its own commands.
const MOST_RECORDED: u32 = 1 << 16;

/// A batch of iterations has about this many products, so that it outlasts the host's work on the next.
const BATCH_PRODUCTS: u64 = 1 << 26;
/// Launches are enough for that too, however small they are.
const BATCH_LAUNCHES: usize = 64;

#[derive(Clone, Debug)]
pub(super) enum Preconditioner {
    None,
    Jacobi,
    /// A caller's step, which reads `r` and writes `z`.
    Step {
        step: Step,
        r: DenseMatrix<Value>,
        z: DenseMatrix<Value>,
    },
}

/// A·X = B, whose parts are known to fit together.
pub(super) struct System<'a> {
    pub a: &'a Matrix<Value>,
    /// What is added to `a` to make A.
    pub addends: &'a [LiveTriplets<Value>],
    pub b: &'a DenseMatrix<Value>,
    pub x: DenseMatrix<Value>,
    /// What gives x its first value, if anything does.
    pub guess: Option<Step>,
    pub preconditioner: &'a Preconditioner,
    pub goal: Goal,
}

pub(super) struct Solver {
    context: Context,
    stages: Resident<host::Stages, device::Stages>,
    pub monitor: Monitor,
    limit: u32,
    /// About those of an iteration, with its passes over vectors.
    products: u64,
    /// What comes once, before all else.
    prepare: Step,
    /// Makes r the true residual, and takes its norm.
    measure: Step,
    /// Makes the first direction of that.
    set_out: Step,
    iteration: Step,
    /// Replaces each ending if triplets were dropped.
    doubt: Step,
}

impl Solver {
    pub(super) async fn new(system: System<'_>) -> Result<Self> {
        let System { a, addends, b, x, guess, preconditioner, goal } = system;
        let (context, kind, (rows, cols)) = (a.resident.context(), a.kind(), b.shape());
        let room = |shape| context.room_for(kind, shape);
        let (precondition, r, z) = match preconditioner.clone() {
            Preconditioner::Step { step, r, z } => (step, r, Some(z)),
            Preconditioner::None | Preconditioner::Jacobi => {
                (context.chain([])?, room((rows, cols)).await?, None)
            }
        };
        let (p, q) = (room((rows, cols)).await?, room((rows, cols)).await?);
        let (b_norms, r_norms) = (room((1, cols)).await?, room((1, cols)).await?);
        let mut vectors = Vectors { x, r, p, q, z, weights: None, b_norms, r_norms };

        let mut prepare = Vec::from_iter(guess);
        prepare.push(b.norms().step(&mut vectors.b_norms).await?);
        if let Preconditioner::Jacobi = preconditioner {
            let weights = vectors.weights.insert(room((rows, 1)).await?);
            prepare.push(a.diagonal_step(weights).await?);
            for c in addends {
                prepare.push(c.add_diagonal_step(weights).await?);
            }
            prepare.push(context.evaluate(RECIPROCAL).with("d", weights).step(weights).await?);
        }
        let [minus, plus] = [-1, 1].map(|sign| Value::I32(sign).cast(kind));
        let mut measure = vec![
            vectors.r.copy_step(b).await?,
            a.matmul_dense(&vectors.x).alpha(minus).beta(plus).step(&mut vectors.r).await?,
        ];
        let mut product = vec![a.matmul_dense(&vectors.p).step(&mut vectors.q).await?];
        for c in addends {
            measure.push(c.add_product_step(minus, &vectors.x, &mut vectors.r).await?);
            product.push(c.add_product_step(plus, &vectors.p, &mut vectors.q).await?);
        }
        measure.push(vectors.r.norms().step(&mut vectors.r_norms).await?);

        let (stages, monitor) = stages_of(&context, &vectors, goal)?;
        let mut turns = Vec::new();
        for is_first in [true, false] {
            let residual = step_of(&stages, Stage::Residual { is_first }).await?;
            let direction = step_of(&stages, Stage::Direction { is_first }).await?;
            turns.push(context.chain([&residual, &precondition, &direction])?);
        }
        let mut doubts = Vec::new();
        for c in addends {
            doubts.push(doubt_of(&stages, c).await?);
        }
        Ok(Self {
            limit: goal.limit,
            products: (goal.terms + 7 * rows as u64) * cols as u64,
            prepare: context.chain(&prepare)?,
            measure: context.chain(&measure)?,
            set_out: turns[0].clone(),
            iteration: context.chain(product.iter().chain([&turns[1]]))?,
            doubt: context.chain(&doubts)?,
            context,
            stages,
            monitor,
        })
    }

    /// The whole solve, with every iteration of the budget.
    pub(super) async fn recorded(&self) -> Result<Step> {
        if self.limit > MOST_RECORDED {
            let (size, limit) = (self.limit.into(), MOST_RECORDED.into());
            return Err(Error::Limit { what: "the number of iterations of a step", size, limit });
        }
        let (start, end) = (self.judged(Moment::Start).await?, self.judged(Moment::End).await?);
        let iterations = std::iter::repeat_n(&self.iteration, self.limit as usize);
        self.context.chain(
            [&self.prepare, &start, &self.set_out]
                .into_iter()
                .chain(iterations)
                .chain([&end, &self.doubt]),
        )
    }

    /// Iterates until every column has ended.
    pub(super) async fn solve(&self) -> Result<Vec<Convergence>> {
        let (start, pause) = (self.judged(Moment::Start).await?, self.judged(Moment::Pause).await?);
        let mut pending = self.start(vec![&self.prepare, &start, &self.set_out])?;
        let mut done = 0;
        loop {
            self.iterate(pending, self.limit - done).await?;
            let columns = self.start(vec![&pause, &self.set_out, &self.doubt])?.await?;
            let Some(least) = running(&columns).map(|column| column.iterations).min() else {
                return Ok(columns);
            };
            (done, pending) = (least, Pending::new(async { Ok(columns) }));
        }
    }

    /// Runs up to `most` iterations, until no column is running. Each batch is sent before the states
    /// after the one before are read, so a device does not wait for the host.
    async fn iterate<'a>(
        &'a self,
        mut earlier: Pending<'a, Vec<Convergence>>,
        most: u32,
    ) -> Result<()> {
        let mut sent = 0;
        while sent < most {
            let count = self.batch(sent).min(most - sent);
            let later = self.start(vec![&self.iteration; count as usize])?;
            sent += count;
            if running(&std::mem::replace(&mut earlier, later).await?).next().is_none() {
                break;
            }
        }
        earlier.await.map(drop)
    }

    /// The iterations to send after so many. Up to two batches run for nothing at the end.
    fn batch(&self, sent: u32) -> u32 {
        let Resident::Device(_, iteration) = &self.iteration.0 else { return 1 };
        let by_products = (BATCH_PRODUCTS / self.products.max(1)).max(4);
        let by_launches = BATCH_LAUNCHES.div_ceil(iteration.len().max(1));
        (by_products.min(by_launches as u64) as u32).max(sent.min(1 << 13) / 32)
    }

    /// Gives the states after these steps. A device starts them at once, and the host when they are awaited.
    fn start<'a>(&'a self, steps: Vec<&'a Step>) -> Result<Pending<'a, Vec<Convergence>>> {
        match &self.stages {
            Resident::Host(stages) => Ok(Pending::new(async move {
                self.context.run(steps).await.map(|()| stages.states.read())
            })),
            Resident::Device(device, stages) => {
                let recordings = steps.iter().map(|step| step.0.on(device));
                stages.states.read_after(device, &recordings.collect::<Result<Vec<_>>>()?)
            }
        }
    }

    async fn judged(&self, moment: Moment) -> Result<Step> {
        self.context.chain([&self.measure, &step_of(&self.stages, Stage::Judge(moment)).await?])
    }
}

fn running(columns: &[Convergence]) -> impl Iterator<Item = &Convergence> {
    columns.iter().filter(|column| column.ending == Ending::Unfinished)
}

fn stages_of(
    context: &Context,
    vectors: &Vectors<DenseMatrix<Value>>,
    goal: Goal,
) -> Result<(Resident<host::Stages, device::Stages>, Monitor)> {
    Ok(match &context.engine {
        Resident::Host(_) => {
            let stages =
                host::Stages::new(vectors.convert(|it| it.resident.on_host().cloned())?, goal);
            let monitor = Monitor(Resident::Host(stages.states.clone()));
            (Resident::Host(stages), monitor)
        }
        Resident::Device(device, ()) => {
            let vectors = vectors.convert(|it| it.resident.on(device).cloned())?;
            let stages = device::Stages::new(device, vectors, goal)?;
            let monitor = Monitor(Resident::Device(device.clone(), stages.states.clone()));
            (Resident::Device(device.clone(), stages), monitor)
        }
    })
}

async fn step_of(stages: &Resident<host::Stages, device::Stages>, stage: Stage) -> Result<Step> {
    match stages {
        Resident::Host(stages) => Ok(stages.step(stage)),
        Resident::Device(device, stages) => stages.step(device, stage).await,
    }
}

async fn doubt_of(
    stages: &Resident<host::Stages, device::Stages>,
    c: &LiveTriplets<Value>,
) -> Result<Step> {
    match stages {
        Resident::Host(stages) => Ok(stages.states.doubt(c.resident.on_host()?)),
        Resident::Device(device, stages) => {
            stages.states.doubt(device, c.resident.on(device)?).await
        }
    }
}
