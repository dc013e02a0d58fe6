//! `wgsparse triangles`.

use wgsparse::io::AnyMatrix;
use wgsparse::{Scalar, ScalarKind, with_scalar};

use crate::cli::args::Triangles;
use crate::cli::description::Description;
use crate::cli::failure::{Failure, Result};
use crate::cli::load::{Operands, Request};
use crate::cli::runner::Runner;
use crate::cli::summary::{Operation, method_name};

pub fn run(args: &Triangles) -> Result<()> {
    let runner = Runner::open(&args.options, None, ScalarKind::Bool)?;
    // No value reaches the device, so it need not have this type.
    let scalar = args.options.common.scalar.unwrap_or(ScalarKind::Bool);
    let (graph, description) = with_scalar!(scalar, T => read_graph::<T>(args))?;
    let graph = runner
        .context()?
        .upload_any(&graph)
        .map_err(|cause| Failure::named(&description.name, cause))?;
    let (count, measurement) = runner.value(
        |_| (graph.rows(), graph.cols(), graph.nnz() as u64),
        |time_kernels| {
            graph.triangles().method(args.method).time_kernels(time_kernels).reported().wait()
        },
    )?;
    let operation =
        Operation::new(scalar, method_name(runner.context()?, args.method), vec![description]);
    runner.report_value(("triangles", count.into()), operation, measurement)
}

fn read_graph<T: Scalar>(args: &Triangles) -> Result<(AnyMatrix<bool>, Description)> {
    let common = &args.options.common;
    let request = Request { path: &args.graph, is_mask: common.scalar.is_none() };
    let graph = Operands::open(&[request])?.read_one::<T>(&common.reading.options())?;
    let description = graph.description();
    match graph.shape() {
        (rows, cols) if graph.reading.is_bipartite => Err(Failure::Shapes(format!(
            "{} is bipartite: its {rows}×{cols} matrix has other vertices for rows than for \
             columns, and triangles need one set",
            graph.name
        ))),
        (rows, cols) if rows == cols => Ok((graph.places()?, description)),
        (rows, cols) => Err(Failure::Shapes(format!(
            "{} is {rows}×{cols}, and a graph's matrix is square",
            graph.name
        ))),
    }
}
