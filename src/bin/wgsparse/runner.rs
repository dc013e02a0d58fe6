//! What the commands that compute on one back end have in common: the context, the output, the
//! repeats and the summary.

use indicatif::{HumanBytes, HumanCount};
use serde_json::Value;
use wgsparse::io::{Labels, WriteOptions};
use wgsparse::{Context, Prepared, Report, Scalar, ScalarKind};

use crate::cli::args::{Backend, OneBackend};
use crate::cli::failure::Result;
use crate::cli::measurement::{Measurement, Size, median, timed};
use crate::cli::opening::Opening;
use crate::cli::output::Output;
use crate::cli::progress::Progress;
use crate::cli::run::Run;
use crate::cli::summary::{Operation, Summary};
use crate::cli::{console, engine};

/// Small operands can have a dense result of any size. One of more cells gets a notice.
const MANY_CELLS: u64 = 1 << 32;

pub struct Runner<'a> {
    options: &'a OneBackend,
    output: Option<Output>,
    opening: Opening,
    pub scalar: ScalarKind,
}

impl<'a> Runner<'a> {
    /// For work that takes values of this type to the device. With no `--type`, it may get a narrower one.
    pub fn open(
        options: &'a OneBackend,
        output: Option<Output>,
        scalar: ScalarKind,
    ) -> Result<Self> {
        let device = &options.common.device;
        device.check_profile(options.backend)?;
        // A choice of the user's may be refused, which is better heard before a long read.
        if options.backend == Backend::Auto && device.number.is_none() && device.tuning.is_none() {
            return Ok(Self {
                options,
                output,
                opening: Opening::best(device.portable, scalar)?,
                scalar,
            });
        }
        let context = engine::open(options.backend, device, scalar)?;
        let scalar = engine::choose_scalar(&options.common, scalar, &[&context]);
        Ok(Self { options, output, opening: context.into(), scalar })
    }

    /// Waits for the context, which opens while the operands are read.
    pub fn context(&self) -> Result<&Context> {
        self.opening.wait(&self.options.common.device)
    }

    /// How to write a result whose rows and columns have these labels.
    pub fn write_options(&self, labels: [&Labels; 2]) -> WriteOptions {
        self.output.as_ref().map(|output| output.options(labels)).unwrap_or_default()
    }

    /// Computes a matrix and writes it, if there is an output. A dense one must come by columns.
    pub fn matrix<T: Scalar>(
        &self,
        prepared: &Prepared,
        options: &WriteOptions,
    ) -> Result<Measurement> {
        let start = || Run::start(prepared, self.options.profile);
        let first = {
            let progress = Progress::new("computing");
            let mut run = start()?;
            let size = run.size;
            if prepared.is_dense() && size.2 > MANY_CELLS {
                let cells = HumanCount(size.2);
                progress.suspend(|| {
                    console::notice(format_args!("the dense result has {cells} cells"))
                });
            }
            progress.measure(size.2);
            match &self.output {
                Some(output) if prepared.is_dense() => {
                    output.write_dense(size, run.downloads::<T>(), options, &progress)?
                }
                Some(output) => {
                    output.write_sparse(size, run.downloads::<T>(), options, &progress)?
                }
                None => {}
            }
            run.finish(|entries| progress.inc(entries))?
        };
        self.repeat(first, &|| start()?.finish(|_| ()))
    }

    /// Computes one value. `compute` is told whether to time kernels.
    pub fn value<V>(
        &self,
        size: impl Fn(&V) -> Size,
        compute: impl Fn(bool) -> wgsparse::Result<(V, Report)>,
    ) -> Result<(V, Measurement)> {
        let run = || -> Result<_> {
            let ((value, report), time) = timed(|| Ok(compute(self.options.profile)?))?;
            let measurement = Measurement { size: size(&value), time, report };
            Ok((value, measurement))
        };
        let (value, first) = {
            let _progress = Progress::new("computing");
            run()?
        };
        Ok((value, self.repeat(first, &|| Ok(run()?.1))?))
    }

    fn repeat(
        &self,
        first: Measurement,
        again: &dyn Fn() -> Result<Measurement>,
    ) -> Result<Measurement> {
        let common = &self.options.common;
        let scratch = first.report.scratch_bytes();
        if common.memory.is_some_and(|cap| scratch > cap) {
            console::notice(format_args!(
                "this work cannot be cut to fit --memory: it took {} of scratch",
                HumanBytes(scratch)
            ));
        }
        common.repeat.map_or(Ok(first), |count| median(self.context()?, count, again))
    }

    /// Puts the output in its place, and prints the summary.
    pub fn report(self, operation: Operation, measurement: Measurement) -> Result<()> {
        let summary = Summary { context: self.context()?.clone(), operation, measurement };
        let text = match self.options.common.json {
            true => summary.json(self.options.profile).to_string(),
            false => summary.text(self.options.profile),
        };
        match self.output {
            Some(output) => output.commit(text),
            None => console::print(text),
        }
    }

    /// Prints a result that is one value: under `key` in JSON, and otherwise alone on standard
    /// output, with the summary aside.
    pub fn report_value(
        self,
        (key, value): (&str, Value),
        operation: Operation,
        measurement: Measurement,
    ) -> Result<()> {
        let summary = Summary { context: self.context()?.clone(), operation, measurement };
        if self.options.common.json {
            let mut object = summary.json(self.options.profile);
            object[key] = value;
            return console::print(object);
        }
        match value {
            Value::Null => console::print("absent")?,
            Value::String(text) => console::print(text)?,
            value => console::print(value)?,
        }
        console::aside(summary.operation.operands_text());
        console::aside(summary.cost_text(self.options.profile));
        Ok(())
    }
}
