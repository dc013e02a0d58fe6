//! `wgsparse multiply`.

use wgsparse::{Scalar, with_scalar};

use crate::cli::args::Multiply;
use crate::cli::failure::Result;
use crate::cli::load::Operands;
use crate::cli::measurement::Measurement;
use crate::cli::output::Output;
use crate::cli::product;
use crate::cli::progress::Progress;
use crate::cli::runner::Runner;
use crate::cli::summary::Operation;

pub fn run(args: &Multiply) -> Result<()> {
    let is_json = args.options.common.json;
    let output =
        args.output.as_deref().map(|path| Output::for_matrix(path, is_json)).transpose()?;
    let mut operands = product::open(&args.product)?;
    let scalar = operands.type_for_work(args.options.common.scalar)?;
    let runner = Runner::open(&args.options, output, scalar)?;
    let (operation, measurement) =
        with_scalar!(runner.scalar, T => multiply::<T>(operands, args, &runner))?;
    runner.report(operation, measurement)
}

fn multiply<T: Scalar>(
    operands: Operands,
    args: &Multiply,
    runner: &Runner,
) -> Result<(Operation, Measurement)> {
    let (product, operands) = product::read::<T>(operands, &args.product, &args.options.common)?;
    let context = runner.context()?;
    let prepared = Progress::new("uploading").during(|| product.prepare(context).wait())?;
    drop(product);
    let labels = [0, 1].map(|operand| &operands[operand].reading.labels);
    let options = (runner.write_options(labels).semiring(args.product.arithmetic.semiring.clone()))
        .best_first(args.product.top_k.is_some());
    let measurement = runner.matrix::<T>(&prepared, &options)?;
    Ok((product::operation::<T>(&args.product, context, operands), measurement))
}
