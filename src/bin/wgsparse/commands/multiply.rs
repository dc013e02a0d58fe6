//! `wgsparse multiply`.

use wgsparse::Scalar;

use crate::args::Multiply;
use crate::failure::Result;
use crate::measurement::Measurement;
use crate::product::{Problem, Product};
use crate::runner::Runner;
use crate::summary::Operation;

pub fn run(args: &Multiply) -> Result<()> {
    args.product.check()?;
    run_by(Runner::open(&args.options, args.output.as_deref())?, args)
}

pub(super) fn run_by(runner: Runner, args: &Multiply) -> Result<()> {
    let (operation, measurement) = with_scalar!(runner.choose_scalar(), multiply(args, &runner))?;
    runner.report(operation, measurement)
}

fn multiply<T: Scalar>(args: &Multiply, runner: &Runner) -> Result<(Operation, Measurement)> {
    let problem = Problem::<T>::read(&args.product, &args.options.common.reading)?;
    let product = Product::new(&runner.engine, &problem, args.options.common.memory)?;
    let labels = [0, 1].map(|operand| &problem.descriptions[operand].reading.labels);
    let options = (runner.write_options(labels).semiring(args.product.arithmetic.semiring.clone()))
        .best_first(args.product.top_k.is_some());
    let measurement =
        runner.matrix(&problem.numbering, &options, |time_kernels| product.start(time_kernels))?;
    Ok((problem.operation(&runner.engine), measurement))
}
