//! `wgsparse spy`.

use wgsparse::Scalar;

use crate::args::Spy;
use crate::failure::{Result, require};
use crate::input::Input;
use crate::measurement::{Size, timed};
use crate::output::Output;
use crate::picture::Picture;
use crate::progress::Progress;
use crate::summary::{Summary, size_text};

pub fn run(args: &Spy) -> Result<()> {
    let options = &args.options;
    let output = Output::open(&args.output, options.json)?;
    let is_png = output.extension().is_none_or(|extension| extension == "png");
    require(is_png, "the picture is a PNG: give it a name that ends in .png")?;
    let ((size, picture), time) = timed(|| with_scalar!(options.scalar, spy(args, &output)))?;
    let (width, height) = picture.pixels();
    if options.json {
        let mut object = Summary::on_host("spy", options.scalar, size, time).json(false);
        (object["width"], object["height"]) = (width.into(), height.into());
        return output.commit(object);
    }
    output.commit(format_args!("{}, as {width}×{height} pixels", size_text(size)))
}

fn spy<T: Scalar>(args: &Spy, output: &Output) -> Result<(Size, Picture)> {
    let input = Input::<T>::read(&args.a)?.without_array_zeros()?;
    let _progress = Progress::new("drawing");
    let places = input.entries().map(|(row, column, _)| (row, column));
    let picture = Picture::new(input.shape(), args.size, places)?;
    output.write_with(|sink| picture.write_png(sink).map_err(|cause| output.failure(cause)))?;
    Ok((input.size(), picture))
}
