//! `wgsparse spy`.

use wgsparse::{Context, Scalar, ScalarKind, with_scalar};

use crate::args::Spy;
use crate::description::Description;
use crate::failure::{Result, require};
use crate::load::{Operands, Request};
use crate::measurement::timed;
use crate::output::Output;
use crate::picture::Picture;
use crate::progress::Progress;
use crate::summary::{Summary, size_text};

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
