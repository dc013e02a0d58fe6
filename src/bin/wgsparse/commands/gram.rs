//! `wgsparse gram`.

use wgsparse::{GramProduct, Scalar, with_scalar};

use crate::cli::args::Gram;
use crate::cli::failure::{Failure, Result};
use crate::cli::input::{Input, widening_advice};
use crate::cli::load::{Operands, Request};
use crate::cli::measurement::Measurement;
use crate::cli::output::Output;
use crate::cli::progress::Progress;
use crate::cli::runner::Runner;
use crate::cli::summary::{Operation, method_name};

pub fn run(args: &Gram) -> Result<()> {
    let is_json = args.options.common.json;
    let output =
        args.output.as_deref().map(|path| Output::for_matrix(path, is_json)).transpose()?;
    output.iter().try_for_each(Output::check_takes_dense)?;
    let paths = [&args.x, args.y.as_ref().unwrap_or(&args.x)];
    let mut operands = Operands::open(&paths.map(|path| Request::values(path)))?;
    let scalar = operands.type_for_work(args.options.common.scalar)?;
    let runner = Runner::open(&args.options, output, scalar)?;
    let (operation, measurement) =
        with_scalar!(runner.scalar, T => gram::<T>(operands, args, &runner))?;
    runner.report(operation, measurement)
}

fn gram<T: Scalar>(
    operands: Operands,
    args: &Gram,
    runner: &Runner,
) -> Result<(Operation, Measurement)> {
    args.check::<T>()?;
    let reading = args.options.common.reading.options();
    let [mut x, mut y] = operands.read_pair::<T>(&reading)?;
    Input::fit([&mut x, &mut y], [false, true], None)?;
    let width = shared_width(args, &x, &y)?;
    let (kernel, options) =
        (args.kernel(width), runner.write_options([&x.reading.labels, &y.reading.labels]));
    let operands = [&x].into_iter().chain(args.y.as_ref().map(|_| &y)).map(Input::description);
    let context = runner.context()?;
    let operation = Operation {
        formula: Some(("kernel", args.kernel_name())),
        gamma: args.gamma(width),
        ..Operation::new(T::KIND, method_name(context, args.method), operands.collect())
    };
    let gram =
        GramProduct::new(&x.matrix, &y.matrix).kernel(kernel).method(args.method).by_columns();
    let gram = args.options.common.memory.into_iter().fold(gram, GramProduct::memory);
    let prepared = Progress::new("uploading").during(|| gram.prepare(context).wait())?;
    Ok((operation, runner.matrix::<T>(&prepared, &options)?))
}

fn shared_width<T: Scalar>(args: &Gram, x: &Input<T>, y: &Input<T>) -> Result<usize> {
    let ((x_rows, x_width), (y_rows, y_width)) = (x.shape(), y.shape());
    let widths =
        |[first, second]: [usize; 2]| format!("{} has {first} and {} has {second}", x.name, y.name);
    if x_width != y_width {
        let transposed =
            [(x, x_rows == y_width), (y, y_rows == x_width)].into_iter().find(|each| each.1);
        return Err(Failure::Shapes(format!(
            "the samples need the same columns, but {}{}{}",
            widths([x_width, y_width]),
            widening_advice([(x, x_width, true), (y, y_width, true)]),
            transposed.map_or(String::new(), |(input, _)| format!(
                "; the transpose of {} would fit",
                input.name
            ))
        )));
    }
    // Otherwise a training set would get one gamma alone, and another beside its test set.
    let alone = [x, y].map(|input| input.reading.width_alone());
    if args.has_default_gamma() && alone != [Some(x_width); 2] {
        let doubt = match alone {
            [Some(first), Some(second)] => {
                format!("alone {}, and together they have {x_width}", widths([first, second]))
            }
            _ => "an edge list does not record how many it has".into(),
        };
        return Err(Failure::Shapes(format!(
            "the default gamma is 1 / columns, but {doubt}: give --gamma, or for LIBSVM the data \
             set's --features"
        )));
    }
    Ok(x_width)
}
