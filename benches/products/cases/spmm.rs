//! SpMV and SpMM: Y = A·X for a dense X, prepared once and run many times.

use std::iter::repeat_n;
use std::ops::Range;

use wgsparse::{Context, Csr, Dense, DenseMatrix, Matrix, Semiring, reference};

use super::Bench;
use super::measure::{Effort, Measured, Outcome, best_of, repeated, trial};
use super::sample::{CELLS, Cells, Sample};
use crate::check::{Near, absolute};
use crate::cusparse::{self, Choice, Cusparse, Layout, Sparse};
use crate::float::{Float, bytes_of};
use crate::source::Source;
use crate::{Result, random};

pub fn run_vector<T: Float>(bench: &mut Bench, source: &Source) -> Result<()> {
    run_width::<T>(bench, &source.load()?, 1)
}

pub fn run<T: Float>(bench: &mut Bench, source: &Source) -> Result<()> {
    let a = source.load::<T>()?;
    bench.widths(&[4, 32, 128]).into_iter().try_for_each(|width| run_width(bench, &a, width))
}

fn run_width<T: Float>(bench: &mut Bench, a: &Csr<T>, width: usize) -> Result<()> {
    let x = random::dense(0..a.cols(), 0..width)?;
    let expected = expect(a, &x)?;
    let dense_bytes = (a.rows() + a.cols()) * width * size_of::<T>();
    bench.begin(format!("width {width}"), Some(bytes_of(a) + dense_bytes));
    bench.ours(
        |gpu| Resident::upload(gpu, a, &x),
        |gpu, resident, effort| resident.measure(gpu, &expected, effort),
    );
    let route = if width == 1 { "spmv" } else { "spmm" };
    bench.cusparse(route, |cusparse, effort| measure_cusparse(cusparse, a, &x, &expected, effort));
    Ok(())
}

fn expect<T: Float>(a: &Csr<T>, x: &Dense<T>) -> Result<Cells> {
    let (sample, cols) = (Sample::of(a, CELLS / x.cols()), x.cols());
    let a = sample.slice(a)?;
    let y = reference::matmul_dense(&a, x, &Semiring::PLUS_TIMES)?;
    // No value of X is negative.
    let magnitudes = reference::matmul_dense(&absolute(&a)?, x, &Semiring::PLUS_TIMES)?;
    let lengths = a.row_offsets().windows(2).map(|ends| (ends[1] - ends[0]) as usize);
    let cells = y.values().iter().zip(magnitudes.values());
    let values = cells.zip(lengths.flat_map(|length| repeat_n(length, cols)));
    let values = values.map(|((&value, &magnitude), length)| Near::sum(value, magnitude, length));
    Ok(Cells { sample, cols, values: values.collect() })
}

struct Resident<T> {
    a: Matrix<T>,
    /// X, in as few runs of columns as let it and Y fit a binding.
    strips: Vec<(Range<usize>, DenseMatrix<T>)>,
}

impl<T: Float> Resident<T> {
    fn upload(gpu: &Context, a: &Csr<T>, x: &Dense<T>) -> Result<Self> {
        let column_bytes = (a.rows().max(a.cols()) * size_of::<T>()) as u64;
        let mut width = x.cols();
        while width > 1 && width as u64 * column_bytes > gpu.device_info().max_binding_bytes() {
            width = width.div_ceil(2);
        }
        let strip = |first: usize| {
            let columns = first..x.cols().min(first + width);
            let strip = match columns.len() == x.cols() {
                true => gpu.upload_dense(x)?,
                false => gpu.upload_dense(&random::dense(0..x.rows(), columns.clone())?)?,
            };
            Ok((columns, strip))
        };
        let strips = (0..x.cols()).step_by(width).map(strip).collect::<Result<_>>()?;
        Ok(Self { a: gpu.upload(a)?, strips })
    }

    fn measure(&self, gpu: &Context, expected: &Cells, effort: Effort) -> Outcome {
        let Self { a, strips } = self;
        let (mut steps, mut results) = (Vec::new(), Vec::new());
        for (columns, x) in strips {
            let empty = gpu.upload(&Csr::<T>::from_triplets(a.rows(), x.cols(), [])?)?;
            let mut y = empty.to_dense(T::nan()).wait()?;
            steps.push(a.matmul_dense(x).step(&mut y).wait()?);
            results.push((columns, [y]));
        }
        let run = |times| Ok(gpu.run(repeat_n(&steps, times).flatten()).wait()?);
        let check = || {
            results.iter().try_for_each(|&(columns, ref y)| {
                expected.check(columns.clone(), &expected.sample.download(gpu, y)?)
            })
        };
        let measured = repeated(effort, run, check)?;
        drop((steps, results));

        let (columns, x) = &strips[0];
        let measured =
            measured.with_report(&a.matmul_dense(x).time_kernels(true).reported().wait()?.1);
        Ok(match strips.len() {
            1 => measured,
            count => measured.noting(format!(
                "as {count} products of width {}, to fit a binding; the kernels of one",
                columns.len()
            )),
        })
    }
}

fn measure_cusparse<T: Float>(
    cusparse: &Cusparse,
    a: &Csr<T>,
    x: &Dense<T>,
    expected: &Cells,
    effort: Effort,
) -> Outcome {
    let (pool, shape) = (&cusparse.pool, (a.rows(), x.cols()));
    let (a, by_rows) = (Sparse::upload(pool, a)?, cusparse::Dense::upload(pool, x, Layout::Rows)?);
    let try_out = |choice: Choice| {
        let layout = choice.layout();
        let (x, y) = (by_rows.read_as(layout), cusparse::Dense::zeros(pool, shape, layout)?);
        let call = cusparse.spmm(choice, &a, &x, &y)?;
        trial(effort, |times| call.run(times))
    };
    best_of(Choice::all(x.cols()), try_out, |choice| {
        let x = match choice.layout() {
            Layout::Rows => by_rows.clone(),
            layout => cusparse::Dense::upload(pool, x, layout)?,
        };
        let y = cusparse::Dense::zeros(pool, shape, choice.layout())?;
        let call = cusparse.spmm(choice, &a, &x, &y)?;
        let check = || expected.check_runs(|rows| y.download(rows));
        let measured = repeated(effort, |times| call.run(times), check)?;
        Ok(Measured { scratch_bytes: Some(call.work_bytes()), ..measured })
    })
}
