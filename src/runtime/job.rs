//! One operation in progress: it gathers commands, and sends them when it needs an answer.

use std::ops::Range;
use std::sync::Arc;

use super::budget::{Budget, Purpose};
use super::tape::Tape;
use super::{Arguments, Device, Lease, Recording, Report};
use crate::backend::{Access, Batch, Command, Launch, Variant};
use crate::primitives::copy::copy;
use crate::{Error, Result, Scalar, ScalarKind, Value, ValueType};

/// The most workgroups that a folded grid holds on every device.
const MAX_WORKGROUPS: u32 = 1 << 25;

pub(crate) struct Job {
    pub device: Arc<Device>,
    pub tape: Tape,
    budget: Arc<Budget>,
    is_timed: bool,
    batch: Batch,
    /// The buffers that `batch` names.
    leases: Vec<Lease>,
    /// The kernel and the lanes of each launch in `batch`.
    launched: Vec<(&'static str, u32)>,
    /// The reads in `batch` of buffers that only a kernel can read.
    detours: Vec<(usize, Lease)>,
    /// New variants that later launches may need.
    expected: Vec<Variant>,
    answers: Vec<Vec<u8>>,
    report: Report,
    /// Why a submit failed. Its commands are lost, so no later ones may run on what they were to write.
    failure: Option<Error>,
}

/// The claim to a read-back, good once the job has been through [`Job::finish`].
pub(crate) struct Ticket(usize);

impl Job {
    /// A job with no cap, whose kernels are not timed.
    pub(crate) fn new(device: &Arc<Device>) -> Self {
        Self::with(device, None, false)
    }

    pub(crate) fn with(device: &Arc<Device>, cap: Option<u64>, is_timed: bool) -> Self {
        let (batch, leases, launched, detours, expected, answers, report, failure) =
            Default::default();
        let (device, budget) = (device.clone(), Budget::new(cap));
        Self {
            device,
            tape: Tape::default(),
            budget,
            is_timed,
            batch,
            leases,
            launched,
            detours,
            expected,
            answers,
            report,
            failure,
        }
    }

    /// A job for later work, whose cap also covers what this one holds now.
    pub(crate) fn branch(&self) -> Self {
        let (budget, failure) = (self.budget.branch(), self.failure.as_ref().map(again));
        Self { budget, failure, ..Self::with(&self.device, None, self.is_timed) }
    }

    /// A [`Job::branch`] that also takes over the commands so far, which saves a submit.
    pub(crate) fn hand_on(&mut self) -> Self {
        let mut later = self.branch();
        std::mem::swap(&mut later.batch.commands, &mut self.batch.commands);
        std::mem::swap(&mut later.leases, &mut self.leases);
        std::mem::swap(&mut later.launched, &mut self.launched);
        later
    }

    /// Finishes a job from [`Job::hand_on`] that stopped early. If that fails, so does this one from now on.
    pub(crate) async fn take_back(&mut self, mut later: Self) -> Result<()> {
        let finished = later.finish().await;
        self.failure = later.failure;
        finished
    }

    /// Puts the unsent commands of a [`Job::branch`], which read nothing back, after this job's.
    pub(crate) fn append(&mut self, later: Self) {
        self.batch.commands.extend(later.batch.commands);
        self.leases.extend(later.leases);
        self.launched.extend(later.launched);
        self.failure = self.failure.take().or(later.failure);
    }

    /// The bytes left under the cap, if there is one.
    pub(crate) fn room(&self) -> Option<u64> {
        self.budget.room()
    }

    /// The bytes that one more buffer can have.
    pub(crate) fn binding_room(&self) -> u64 {
        self.room().unwrap_or(u64::MAX).min(self.device.info.max_binding_bytes)
    }

    pub(crate) fn cap(&self) -> Option<u64> {
        self.budget.cap()
    }

    /// A buffer with arbitrary contents.
    pub(crate) fn allocate(&self, bytes: u64, purpose: Purpose) -> Result<Lease> {
        let bytes = self.device.buffer_size(bytes)?;
        let charge = self.budget.charge(bytes, purpose)?;
        self.device.pool.lend(&*self.device.backend, bytes, Some(charge), self.budget.room())
    }

    pub(crate) fn scratch_words(&self, words: impl Into<u64>) -> Result<Lease> {
        self.allocate(4 * words.into(), Purpose::Scratch)
    }

    pub(crate) fn zeroed_words(&mut self, words: u32) -> Result<Lease> {
        let buffer = self.scratch_words(words)?;
        self.clear_words(&buffer, words);
        Ok(buffer)
    }

    /// Zeroes the start of a buffer.
    pub(crate) fn clear_words(&mut self, buffer: &Lease, words: u32) {
        if let Err(error) = buffer.check_target() {
            self.failure.get_or_insert(error);
        }
        let bytes = 4 * u64::from(words.max(1));
        self.batch.commands.push(Command::Clear { buffer: buffer.buffer().clone(), bytes });
        self.leases.push(buffer.clone());
    }

    /// Has these compiled with the next commands' kernels, so that they need not be waited for in turn.
    pub(crate) fn expect(&mut self, variants: impl IntoIterator<Item = Variant>) {
        let new = variants.into_iter().filter(|variant| !self.device.has_compiled(variant));
        self.expected.extend(new);
    }

    /// A variant that is new is compiled when the job finishes, or becomes a recording.
    pub(crate) fn launch(
        &mut self,
        variant: &Variant,
        workgroups: u32,
        arguments: &Arguments,
    ) -> Result<()> {
        self.launch_long(variant, workgroups, arguments, 0)
    }

    /// A launch with a lane for each of `items`.
    pub(crate) fn launch_lanes(
        &mut self,
        variant: &Variant,
        items: u32,
        arguments: &Arguments,
    ) -> Result<()> {
        self.launch(variant, items.div_ceil(variant.lanes), arguments)
    }

    /// A launch that goes through up to `products` products. If those are many, its workgroups are
    /// dealt out to several submits, so that a desktop's watchdog does not fire.
    pub(crate) fn launch_long(
        &mut self,
        variant: &Variant,
        workgroups: u32,
        arguments: &Arguments,
        products: u64,
    ) -> Result<()> {
        if workgroups == 0 {
            return Ok(());
        }
        let pipeline = self.device.pipeline(variant)?;
        let leases = variant.bindings().map(|binding| arguments.find_buffer(binding.name).cloned());
        let leases = leases.collect::<Result<Vec<_>>>()?;
        let with = |access| {
            let bound = variant.bindings().zip(&leases).filter(move |(to, _)| to.access == access);
            bound.map(|(_, lease)| lease)
        };
        with(Access::Write)
            .try_for_each(|written| self.device.check_apart(with(Access::Read), written))?;
        let named = variant.parameters().skip(Variant::GRID_PARAMETERS.len());
        let words = named.map(|name| arguments.find_word(name)).collect::<Result<Vec<_>>>()?;
        let slices =
            products.div_ceil(self.device.tuning.submit_products).min(workgroups.into()) as u32;
        let slices = slices.max(workgroups.div_ceil(MAX_WORKGROUPS));
        for slice in 0..slices {
            self.batch.commands.push(Command::Launch(Launch {
                pipeline: pipeline.clone(),
                workgroups: workgroups.div_ceil(slices),
                buffers: leases.iter().map(|lease| lease.buffer().clone()).collect(),
                parameters: [&[workgroups, slices, slice], &words[..]].concat(),
                prepared: None,
            }));
            self.launched.push((variant.kernel.name, variant.lanes));
            if slices > 1 {
                self.batch.commands.push(Command::Yield);
            }
        }
        self.tape.note(variant, workgroups, (&leases, arguments), products);
        self.leases.extend(leases);
        Ok(())
    }

    /// Lets the next launch run beside the last, and beside those that the last may run beside. None of
    /// them may need what another writes.
    pub(crate) fn alongside(&mut self) {
        self.batch.commands.push(Command::Alongside);
    }

    /// Puts later commands in a submit of their own, with no wait in between.
    pub(crate) fn end_submit(&mut self) {
        self.tape.end_submit();
        self.batch.commands.push(Command::Yield);
    }

    /// Asks for these words of a buffer as they are at the next [`Job::finish`].
    pub(crate) fn read(&mut self, buffer: &Lease, words: Range<u32>) -> Ticket {
        let bytes = 4 * u64::from(words.start)..4 * u64::from(words.end);
        if !buffer.copies().is_source {
            self.detours.push((self.batch.reads.len(), buffer.clone()));
        }
        self.batch.reads.push((buffer.buffer().clone(), bytes));
        self.leases.push(buffer.clone());
        Ticket(self.answers.len() + self.batch.reads.len() - 1)
    }

    pub(crate) fn redeem<T: Scalar>(&mut self, ticket: Ticket) -> Vec<T> {
        let mut items = Vec::new();
        T::extend_from_device(&mut items, &std::mem::take(&mut self.answers[ticket.0]));
        items
    }

    /// Finishes the commands so far, and reads the first `count` values of a buffer.
    pub(crate) async fn read_values<T: ValueType>(
        &mut self,
        buffer: &Lease,
        kind: ScalarKind,
        count: u32,
    ) -> Result<Vec<T>> {
        let words = self.read_now(buffer, count * (kind.bytes() as u32 / 4)).await?;
        Ok(Value::from_words(kind, &words).map(T::from_value).collect())
    }

    /// Finishes the commands so far, and reads the first `words` of a buffer.
    pub(crate) async fn read_now(&mut self, buffer: &Lease, words: u32) -> Result<Vec<u32>> {
        let ticket = self.read(buffer, 0..words);
        self.finish().await?;
        Ok(self.redeem(ticket))
    }

    /// [`Job::finish`], unless there is nothing to send or to tell.
    pub(crate) async fn flush(&mut self) -> Result<()> {
        if self.batch.commands.is_empty() && self.failure.is_none() {
            Ok(())
        } else {
            self.finish().await
        }
    }

    /// A copy of some bytes of a buffer, made by a kernel, and so one that can be read back.
    pub(super) fn readable_copy(&mut self, buffer: &Lease, bytes: Range<u64>) -> Result<Lease> {
        let [first, words] = [bytes.start, bytes.end - bytes.start].map(|bytes| (bytes / 4) as u32);
        let readable = self.scratch_words(words)?;
        copy(self, (buffer, first), (&readable, 0), words, 0).map(|()| readable)
    }

    /// Makes the commands so far fit for a back end, unless an earlier failure forbids them.
    async fn complete(&mut self) -> Result<()> {
        if let Some(failure) = &self.failure {
            return Err(again(failure));
        }
        let completing = async {
            for (read, buffer) in std::mem::take(&mut self.detours) {
                let bytes = self.batch.reads[read].1.clone();
                let readable = self.readable_copy(&buffer, bytes.clone())?;
                self.batch.reads[read] = (readable.buffer().clone(), 0..bytes.end - bytes.start);
                self.leases.push(readable);
            }
            let expected = std::mem::take(&mut self.expected);
            self.device.compile_launches(&mut self.batch.commands, expected).await
        };
        let outcome = completing.await;
        if let Err(error) = &outcome {
            self.failure = Some(again(error));
        }
        outcome
    }

    /// Sends the commands so far, and waits for them.
    pub(crate) async fn finish(&mut self) -> Result<()> {
        self.complete().await?;
        let batch = Batch { is_timed: self.is_timed, ..std::mem::take(&mut self.batch) };
        let (_leases, launched) =
            (std::mem::take(&mut self.leases), std::mem::take(&mut self.launched));
        let first_answer = self.answers.len();
        self.answers.resize(first_answer + batch.reads.len(), Vec::new());
        let outcome = self.device.run(batch).await;
        let outcome = outcome.inspect_err(|error| self.failure = Some(again(error)))?;
        self.answers.splice(first_answer.., outcome.reads.copied()?);
        for (index, (kernel, lanes)) in launched.into_iter().enumerate() {
            self.report.add_launches(
                format!("{kernel}/{lanes}"),
                1,
                outcome.times.get(index).copied(),
            );
        }
        Ok(())
    }

    /// The commands since the last [`Job::finish`], which read nothing back, to be run many times.
    pub(crate) async fn into_recording(mut self) -> Result<Recording> {
        self.complete().await?;
        Recording::new(&self.device, self.batch.commands, self.leases)
    }

    /// Notes in the report how many entries of a mask fell in a bucket.
    pub(crate) fn note_bucket(&mut self, name: &'static str, entries: u64) {
        self.report.add_bucket(name, entries);
    }

    pub(crate) fn peak_scratch(&self) -> u64 {
        self.budget.peak_scratch()
    }

    /// The report on all that has finished since the last call.
    pub(crate) fn take_report(&mut self) -> Report {
        self.report.scratch_bytes = self.peak_scratch();
        std::mem::take(&mut self.report)
    }
}

/// A copy of the error of a submit.
fn again(error: &Error) -> Error {
    match error {
        &Error::OutOfDeviceMemory { bytes } => Error::OutOfDeviceMemory { bytes },
        &Error::OutOfStagingMemory { bytes } => Error::OutOfStagingMemory { bytes },
        Error::Interrupted => Error::Interrupted,
        Error::DeviceLost(cause) => Error::DeviceLost(cause.clone()),
        Error::Device(cause) => Error::Device(cause.clone()),
        Error::InvalidArgument(cause) => Error::InvalidArgument(cause.clone()),
        other => Error::Device(other.to_string()),
    }
}
