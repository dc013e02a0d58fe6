//! `wgsparse convert`.

use wgsparse::{Context, Scalar, ScalarKind, with_scalar};

use crate::args::Convert;
use crate::description::Description;
use crate::failure::Result;
use crate::input::Input;
use crate::load::{Request, load_one};
use crate::measurement::timed;
use crate::output::Output;
use crate::progress::Progress;
use crate::summary::{Summary, size_text};

pub fn run(args: &Convert) -> Result<()> {
    let options = &args.options;
    let output = Output::for_matrix(&args.output, options.json)?;
    let ((scalar, operand), time) = timed(|| match options.scalar {
        Some(scalar) => Ok((scalar, with_scalar!(scalar, T => convert::<T>(args, &output))?)),
        None => keep_type(args, &output),
    })?;
    match options.json {
        true => output.commit(Summary::on_host("convert", scalar, &operand, time).json(false)),
        false => output.commit(format_args!("{} ({scalar})\n{operand}", size_text(operand.size))),
    }
}

fn convert<T: Scalar>(args: &Convert, output: &Output) -> Result<Description> {
    write(Input::<T>::read(Request::values(&args.input), &args.options.reading.options())?, output)
}

/// A file's type is known only once it is read, so it is read as `f64`, which holds all the others.
fn keep_type(args: &Convert, output: &Output) -> Result<(ScalarKind, Description)> {
    fn write_as<T: Scalar>(input: Input<f64>, output: &Output) -> Result<Description> {
        let matrix =
            Context::host().upload_any(&input.matrix)?.cast::<T>().wait()?.download_any().wait()?;
        write(Input { name: input.name, reading: input.reading, matrix }, output)
    }
    let request = Request::values(&args.input);
    let loaded = load_one::<f64>(request, &args.options.reading.options())?;
    let (scalar, input) = (loaded.own_type(), Input::from_loaded(request.name(), loaded));
    let operand = match scalar {
        ScalarKind::F64 => write(input, output),
        _ => with_scalar!(scalar, T => write_as::<T>(input, output)),
    };
    Ok((scalar, operand?))
}

fn write<T: Scalar>(input: Input<T>, output: &Output) -> Result<Description> {
    let description = input.description();
    let options = output.options([&input.reading.labels; 2]);
    let progress = Progress::new("writing");
    progress.measure(description.size.2);
    let whole = std::iter::once(Ok(input.matrix));
    output.write_sparse(description.size, whole, &options, &progress)?;
    Ok(description)
}
