//! `wgsparse convert`.

use wgsparse::{Context, Scalar, ScalarKind, with_scalar};

use crate::cli::args::Convert;
use crate::cli::description::Description;
use crate::cli::failure::Result;
use crate::cli::load::{Operands, Request};
use crate::cli::measurement::timed;
use crate::cli::output::Output;
use crate::cli::progress::Progress;
use crate::cli::summary::{Summary, size_text};

pub fn run(args: &Convert) -> Result<()> {
    let options = &args.options;
    let output = Output::for_matrix(&args.output, options.json)?;
    let ((scalar, operand), time) = timed(|| {
        let mut operands = Operands::open(&[Request::values(&args.input)])?;
        let read_as = operands.type_for_reading(options.scalar)?;
        with_scalar!(read_as, T => convert::<T>(operands, args, &output))
    })?;
    match options.json {
        true => output.commit(Summary::on_host("convert", scalar, &operand, time).json(false)),
        false => output.commit(format_args!("{} ({scalar})\n{operand}", size_text(operand.size))),
    }
}

/// Unless a type is asked for, it is the file's own, which is known only once the file is read.
fn convert<T: Scalar>(
    operands: Operands,
    args: &Convert,
    output: &Output,
) -> Result<(ScalarKind, Description)> {
    let input = operands.read_one::<T>(&args.options.reading.options())?;
    let scalar = args.options.scalar.unwrap_or_else(|| input.own_type());
    let (description, options) = (input.description(), output.options([&input.reading.labels; 2]));
    let progress = Progress::new("writing");
    progress.measure(description.size.2);
    let matrix = Context::host().upload_any(&input.matrix)?.untyped().cast_to(scalar).wait()?;
    drop(input);
    with_scalar!(scalar, U => {
        let whole = std::iter::once(Ok(matrix.typed::<U>()?.download_any().wait()?));
        output.write_sparse(description.size, whole, &options, &progress)
    })?;
    Ok((scalar, description))
}
