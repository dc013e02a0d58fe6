//! `wgsparse spy`.

use wgsparse::{Context, Scalar, ScalarKind, with_scalar};

use crate::cli::args::Spy;
use crate::cli::description::Description;
use crate::cli::failure::{Result, require};
use crate::cli::load::{Operands, Request};
use crate::cli::measurement::timed;
use crate::cli::output::Output;
use crate::cli::picture::Picture;
use crate::cli::progress::Progress;
use crate::cli::summary::{Summary, size_text};

pub fn run(args: &Spy) -> Result<()> {
    let options = &args.options;
    let output = Output::open(&args.output, options.json)?;
    let is_png = output.extension().is_none_or(|extension| extension == "png");
    require(is_png, "the picture is a PNG: give it a name that ends in .png")?;
    let scalar = options.scalar.unwrap_or(ScalarKind::Bool);
    let ((operand, picture), time) = timed(|| with_scalar!(scalar, T => spy::<T>(args, &output)))?;
    let (width, height) = picture.pixels();
    if options.json {
        let mut object = Summary::on_host("spy", scalar, &operand, time).json(false);
        (object["width"], object["height"]) = (width.into(), height.into());
        return output.commit(object);
    }
    output
        .commit(format_args!("{}, as {width}×{height} pixels\n{operand}", size_text(operand.size)))
}

fn spy<T: Scalar>(args: &Spy, output: &Output) -> Result<(Description, Picture)> {
    let request = Request { path: &args.a, is_mask: args.options.scalar.is_none() };
    let input = Operands::open(&[request])?.read_one::<T>(&args.options.reading.options())?;
    let _progress = Progress::new("drawing");
    let places = Context::host().upload_any(&input.places()?)?.download_hypersparse().wait()?;
    let place = |(row, column, _)| (places.row_numbers()[row as usize], column);
    let picture =
        Picture::new(input.shape(), args.size, places.stored_rows().triplets().map(place))?;
    output.write_with(|sink| picture.write_png(sink).map_err(|cause| output.failure(cause)))?;
    Ok((input.description(), picture))
}
