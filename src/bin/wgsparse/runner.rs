//! What the commands that compute on one back end have in common: the engine, the output, the
//! repeats and the summary.

use std::path::Path;

use indicatif::{HumanBytes, HumanCount};
use serde_json::Value;
use wgsparse::io::{Labels, WriteOptions};
use wgsparse::{Scalar, ScalarKind};

use crate::args::{Backend, Common, OneBackend};
use crate::console;
use crate::engine::{Engine, choose_scalar};
use crate::failure::{Result, require};
use crate::measurement::{Measurement, Size, Work, median, timed};
use crate::numbering::Numbering;
use crate::output::Output;
use crate::progress::Progress;
use crate::run::Run;
use crate::summary::{Operation, Summary};

/// Small operands can have a dense result of any size. One of more cells gets a notice.
const MANY_CELLS: u64 = 1 << 32;

pub struct Runner<'a> {
    options: &'a OneBackend,
    pub output: Option<Output>,
    pub engine: Engine,
}

impl<'a> Runner<'a> {
    pub fn open(options: &'a OneBackend, output: Option<&Path>) -> Result<Self> {
        Self::open_by(Engine::open, options, output)
    }

    /// For work in which no value reaches a device, which therefore need not have f64.
    pub fn open_for_patterns(options: &'a OneBackend) -> Result<Self> {
        Self::open_by(Engine::open_for_patterns, options, None)
    }

    fn open_by(
        engine: fn(Backend, &Common) -> Result<Engine>,
        options: &'a OneBackend,
        output: Option<&Path>,
    ) -> Result<Self> {
        require(
            !(options.common.portable && options.backend == Backend::Cuda),
            "--portable is a profile of wgpu, and CUDA has none",
        )?;
        let output =
            output.map(|path| Output::for_matrix(path, options.common.json)).transpose()?;
        Ok(Self { options, output, engine: engine(options.backend, &options.common)? })
    }

    pub fn choose_scalar(&self) -> ScalarKind {
        choose_scalar(&self.options.common, &[&self.engine])
    }

    /// How to write a result whose rows and columns have these labels.
    pub fn write_options(&self, labels: [&Labels; 2]) -> WriteOptions {
        self.output.as_ref().map(|output| output.options(labels)).unwrap_or_default()
    }

    /// Computes a matrix and writes it, if there is an output. `start` is told whether to time kernels.
    pub fn matrix<'r, T: Scalar>(
        &self,
        numbering: &Numbering,
        options: &WriteOptions,
        start: impl Fn(bool) -> Result<Run<'r, T>>,
    ) -> Result<Measurement> {
        let first = {
            let progress = Progress::new("computing");
            let mut run = start(self.options.profile)?;
            let size = run.size();
            if matches!(run, Run::Dense(_)) && size.2 > MANY_CELLS {
                let cells = HumanCount(size.2);
                progress.suspend(|| {
                    console::notice(format_args!("the dense result has {cells} cells"))
                });
            }
            progress.measure(size.2);
            match (&self.output, &mut run) {
                (Some(output), Run::Sparse(rows)) => {
                    output.write_sparse(size, rows, numbering, options, &progress)?
                }
                (Some(output), Run::Dense(columns)) => {
                    output.write_dense(size, columns, options, &progress)?
                }
                (None, _) => {}
            }
            run.finish(|entries| progress.inc(entries))?
        };
        self.repeat(first, &|| start(self.options.profile)?.finish(|_| ()))
    }

    /// Computes one value. `compute` is told whether to time kernels.
    pub fn value<V>(
        &self,
        size: impl Fn(&V) -> Size,
        compute: impl Fn(bool) -> wgsparse::Result<(V, Work)>,
    ) -> Result<(V, Measurement)> {
        let run = || -> Result<_> {
            let ((value, work), time) = timed(|| Ok(compute(self.options.profile)?))?;
            let measurement = Measurement { size: size(&value), time, work };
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
        let scratch = first.work.scratch_bytes;
        if common.memory.is_some_and(|cap| scratch > cap) {
            console::notice(format_args!(
                "this work cannot be cut to fit --memory: it took {} of scratch",
                HumanBytes(scratch)
            ));
        }
        common.repeat.map_or(Ok(first), |count| median(&self.engine, count, again))
    }

    /// Puts the output in its place, and prints the summary.
    pub fn report(self, operation: Operation, measurement: Measurement) -> Result<()> {
        let summary = Summary { engine: &self.engine, operation, measurement };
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
        let summary = Summary { engine: &self.engine, operation, measurement };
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
