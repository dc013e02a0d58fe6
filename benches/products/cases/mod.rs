//! Every operation but SpGEMM and transfers. Each makes one or more cases of an input, and hands the [`Bench`]
//! the way that wgsparse and cuSPARSE run them.

mod dot;
mod gram;
mod gram_routes;
mod long_rows;
mod measure;
mod report;
mod sample;
mod sddmm;
mod spmm;
mod top_k;
mod triangles;

use std::fmt::Display;
use std::slice;

use measure::{Effort, Outcome};
use report::{Case, Line};
use wgsparse::Context;

use crate::Result;
use crate::cusparse::Cusparse;
use crate::devices::{Contender, Devices};
use crate::failure::{Tally, guarded};
use crate::float::Float;
use crate::options::{Operation, Options, Task, Type};
use crate::source::Source;
use crate::timing::SLOW;

pub fn run(
    task: &Task,
    contenders: &[Contender],
    devices: &Devices,
    options: &Options,
) -> Result<()> {
    let effort = Effort { budget: options.budget(), slow: SLOW };
    let (input, cases, tally) = Default::default();
    let mut bench = Bench { contenders, devices, options, effort, input, cases, tally };
    match task.operation {
        Operation::Triangles => bench.table(task, "u32", triangles::run),
        operation => {
            for scalar in &options.types {
                match scalar {
                    Type::F32 => bench.table(task, "f32", typed::<f32>(operation)),
                    Type::F64 => bench.table(task, "f64", typed::<f64>(operation)),
                }
            }
        }
    }
    bench.tally.verdict()
}

/// Makes and measures the cases of one input.
type Runner = fn(&mut Bench, &Source) -> Result<()>;

fn typed<T: Float>(operation: Operation) -> Runner {
    match operation {
        Operation::TopK => top_k::run::<T>,
        Operation::Spmv => spmm::run_vector::<T>,
        Operation::Spmm => spmm::run::<T>,
        Operation::Sddmm => sddmm::run::<T>,
        Operation::Dot => dot::run::<T>,
        Operation::RowDots => dot::run_rows::<T>,
        Operation::Gram => gram::run::<T>,
        Operation::LongRows => long_rows::run::<T>,
        Operation::Spgemm | Operation::Triangles | Operation::Transfer => {
            unreachable!("these are run elsewhere")
        }
    }
}

struct Bench<'a> {
    contenders: &'a [Contender],
    devices: &'a Devices,
    options: &'a Options,
    effort: Effort,
    /// The name of the input at hand.
    input: String,
    /// Those of the table at hand. Lines go to the last.
    cases: Vec<Case>,
    tally: Tally,
}

impl Bench<'_> {
    fn table(&mut self, task: &Task, scalar: &str, run: Runner) {
        report::print_heading(task.operation, scalar);
        for source in task.suites.iter().flat_map(|suite| &suite.sources) {
            self.input = source.name();
            if let Err(failure) = guarded(|| Ok(run(self, source)?)) {
                report::print_skipped(&self.input, failure.reason());
            }
        }
        report::print_summaries(&std::mem::take(&mut self.cases));
    }

    /// The widths of dense operands: the command line's, or else the `usual` ones.
    fn widths(&self, usual: &[u16]) -> Vec<usize> {
        self.options.widths.as_deref().unwrap_or(usual).iter().map(|&width| width.into()).collect()
    }

    /// Starts a case, which cannot be done without moving `bytes`.
    fn begin(&mut self, name: impl Display, bytes: Option<usize>) {
        let (input, name) = (self.input.clone(), name.to_string());
        self.cases.push(Case { input, name, bytes, lines: Vec::new() });
    }

    /// Measures wgsparse on each back end.
    fn ours<Resident>(
        &mut self,
        upload: impl Fn(&Context) -> Result<Resident>,
        measure: impl Fn(&Context, &Resident, Effort) -> Outcome,
    ) {
        self.methods(&["auto"], upload, |gpu, resident, _, effort| measure(gpu, resident, effort));
    }

    /// Measures each method on each back end, on one upload. The first is `auto`.
    fn methods<Resident, Method: Copy + Display>(
        &mut self,
        methods: &[Method],
        upload: impl Fn(&Context) -> Result<Resident>,
        measure: impl Fn(&Context, &Resident, Method, Effort) -> Outcome,
    ) {
        let methods = if self.options.quick { slice::from_ref(&methods[0]) } else { methods };
        for &contender in self.contenders.iter().filter(|&&each| each != Contender::Cusparse) {
            let Ok((gpu, bandwidth)) = self.devices.context(contender) else { continue };
            let resident = guarded(|| Ok(upload(gpu)?));
            for &method in methods {
                // No method finds the result of another in the buffers that it is given.
                gpu.trim();
                let outcome = (resident.as_ref().map_err(Clone::clone))
                    .and_then(|resident| guarded(|| measure(gpu, resident, method, self.effort)));
                self.record(Line { contender, method: method.to_string(), bandwidth, outcome });
            }
            drop(resident);
            gpu.trim();
        }
    }

    /// Measures one of cuSPARSE's routes to the result.
    fn cusparse(&mut self, route: &str, measure: impl FnOnce(&Cusparse, Effort) -> Outcome) {
        let Ok((cusparse, bandwidth)) = self.devices.cusparse() else { return };
        let outcome = guarded(|| cusparse.pool.trimmed_after(|| measure(cusparse, self.effort)));
        self.record(Line {
            contender: Contender::Cusparse,
            method: route.into(),
            bandwidth,
            outcome,
        });
    }

    fn record(&mut self, line: Line) {
        let case = self.cases.last_mut().expect("a case has begun");
        self.tally.add(&line.label(), &case.input, &line.outcome);
        report::print_details(case, &line);
        case.lines.push(line);
    }
}
