//! `wgsparse gram`. An array file lists column after column, so this computes the transposed
//! result, Y's rows with X's, in panels of rows. An X over a binding goes in [tiles](crate::tiles).

use std::time::Duration;

use wgsparse::{Csr, GramKernel, Matrix, Scalar, Semiring, reference};

use crate::allocate::try_collect;
use crate::args::Gram;
use crate::engine::HOST_PANEL_BYTES;
use crate::failure::{Failure, Result};
use crate::input::{Input, widening_advice};
use crate::measurement::{Measurement, Work, timed};
use crate::numbering::Numbering;
use crate::operand::Uploader;
use crate::output::Output;
use crate::run::{Panel, Run, Stream, dense_size};
use crate::runner::Runner;
use crate::summary::Operation;
use crate::tiles::{cell_bytes, column_panels, row_blocks};

/// The host transposes X for each panel, so a panel has at least this many cells for each of its entries.
const CELLS_PER_ENTRY: u64 = 4;

pub fn run(args: &Gram) -> Result<()> {
    run_by(Runner::open(&args.options, args.output.as_deref())?, args)
}

pub(super) fn run_by(runner: Runner, args: &Gram) -> Result<()> {
    runner.output.iter().try_for_each(Output::check_takes_dense)?;
    let (operation, measurement) = with_scalar!(runner.choose_scalar(), gram(args, &runner))?;
    runner.report(operation, measurement)
}

fn gram<T: Scalar>(args: &Gram, runner: &Runner) -> Result<(Operation, Measurement)> {
    args.check::<T>()?;
    let reading = args.options.common.reading.options();
    let [mut x, mut y] =
        Input::<T>::read_pair(&args.x, args.y.as_ref().unwrap_or(&args.x), &reading)?;
    Input::fit([&mut x, &mut y], [false, true], None)?;
    let width = shared_width(args, &x, &y)?;
    let (kernel, options) =
        (args.kernel(width), runner.write_options([&x.reading.labels, &y.reading.labels]));
    let operands = [&x].into_iter().chain(args.y.as_ref().map(|_| &y)).map(Input::description);
    let operation = Operation {
        formula: Some(("kernel", args.kernel_name())),
        gamma: args.gamma(width),
        ..Operation::new(T::KIND, runner.engine.method_name(args.method), operands.collect())
    };
    let whole = x.rows.max(y.rows);
    let (numbering, [x, y]) = Numbering::squeeze([x, y], whole)?;
    let products = products(&x.matrix, &y.matrix)?;
    let mut measurement = match runner.engine.context() {
        None => runner
            .matrix(&numbering, &options, |_| Ok(on_host(args, [&x.matrix, &y.matrix], kernel)))?,
        Some(gpu) => {
            let mut uploader = Uploader::new(gpu, false);
            let (engine, shape) = (&runner.engine, (x.matrix.rows(), y.matrix.rows()));
            let put = &mut |rows| uploader.upload(&x.slice_rows(rows)?);
            let blocks = row_blocks::<T, _>(engine, 0..shape.0, put)?;
            if let [x] = &blocks[..] {
                let y = uploader.upload(&y)?;
                drop(uploader);
                runner.matrix(&numbering, &options, |is_timed| {
                    in_panels(args, [x, &y], kernel, is_timed)
                })?
            } else {
                let memory = args.options.common.memory;
                let cuts = (column_panels::<T>(engine, memory, shape, y.matrix.nnz()))
                    .map(|rows| uploader.upload(&y.slice_rows(rows)?))
                    .collect::<Result<Vec<_>>>()?;
                drop(uploader);
                runner.matrix(&numbering, &options, |is_timed| {
                    Ok(in_tiles(args, [&blocks, &cuts], kernel, is_timed))
                })?
            }
        }
    };
    measurement.work.products = products;
    Ok((operation, measurement))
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

fn on_host<'a, T: Scalar>(args: &Gram, [x, y]: [&'a Csr<T>; 2], kernel: GramKernel) -> Run<'a, T> {
    let bytes = args.options.common.memory.unwrap_or(HOST_PANEL_BYTES);
    let cells = (bytes / size_of::<T>() as u64).max(x.nnz() as u64 * CELLS_PER_ENTRY);
    let rows = (cells / x.rows().max(1) as u64).min(y.rows() as u64).max(1) as usize;
    let mut firsts = (0..y.rows()).step_by(rows);
    Run::Dense(Stream::new(
        dense_size(x.rows(), y.rows()),
        Duration::ZERO,
        Work::default(),
        move |_| {
            let Some(first) = firsts.next() else { return Ok(None) };
            let some = y.slice_rows(first..y.rows().min(first + rows))?;
            Ok(Some(Panel::on_host(
                reference::gram(&some, x, kernel, &Semiring::PLUS_TIMES)?,
                true,
            )))
        },
    ))
}

/// Applies `--method`, and what `held` bytes leave of `--memory`.
fn with_options<'a, T: Scalar>(
    gram: wgsparse::Gram<'a, T>,
    args: &Gram,
    held: u64,
) -> wgsparse::Gram<'a, T> {
    let gram = gram.method(args.method);
    match args.options.common.memory {
        Some(bytes) => gram.memory(bytes.saturating_sub(held)),
        None => gram,
    }
}

fn in_panels<T: Scalar>(
    args: &Gram,
    [x, y]: [&Matrix<T>; 2],
    kernel: GramKernel,
    time_kernels: bool,
) -> Result<Run<'static, T>> {
    let gram = with_options(y.gram(x), args, 0).kernel(kernel).time_kernels(time_kernels);
    let (mut panels, time) = timed(|| Ok(gram.panels().wait()?))?;
    Ok(Run::Dense(Stream::new(
        dense_size(x.rows(), y.rows()),
        time,
        Work::default(),
        move |work| {
            let panel = panels.next_panel().wait()?;
            if panel.is_none() {
                *work = panels.report().into();
            }
            Ok(panel.map(|cells| Panel::on_device(vec![cells], true)))
        },
    )))
}

/// For an X that is too large for a binding, and comes in blocks of rows. Y's rows are cut by panel.
fn in_tiles<'a, T: Scalar>(
    args: &'a Gram,
    [blocks, cuts]: [&'a [Matrix<T>]; 2],
    kernel: GramKernel,
    time_kernels: bool,
) -> Run<'a, T> {
    let [rows, cols] = [blocks, cuts].map(|parts| parts.iter().map(Matrix::rows).sum());
    let mut cuts = cuts.iter();
    Run::Dense(Stream::new(dense_size(rows, cols), Duration::ZERO, Work::default(), move |work| {
        let Some(y) = cuts.next() else { return Ok(None) };
        let (mut tiles, mut held) = (Vec::new(), 0);
        for x in blocks {
            let gram =
                with_options(x.gram(y), args, held).kernel(kernel).time_kernels(time_kernels);
            let (tile, report) = gram.reported().wait()?;
            held += x.rows() as u64 * y.rows() as u64 * cell_bytes::<T>();
            work.add(&report);
            tiles.push(tile);
        }
        Ok(Some(Panel::on_device(tiles, false)))
    }))
}

/// The pairs of an entry of X and an entry of Y in one column, which no method counts.
fn products<T: Scalar>(x: &Csr<T>, y: &Csr<T>) -> Result<u64> {
    let mut counts = try_collect(y.cols(), std::iter::repeat(0u32))?;
    y.columns().iter().for_each(|&column| counts[column as usize] += 1);
    Ok(x.columns().iter().map(|&column| u64::from(counts[column as usize])).sum())
}
