//! `wgsparse triangles`.

use wgsparse::{Scalar, ScalarKind, reference};

use crate::args::Triangles;
use crate::description::Description;
use crate::failure::{Failure, Result};
use crate::input::Input;
use crate::load::Request;
use crate::measurement::Work;
use crate::numbering::Numbering;
use crate::operand::Uploader;
use crate::runner::Runner;
use crate::summary::Operation;

pub fn run(args: &Triangles) -> Result<()> {
    let runner = Runner::open_for_patterns(&args.options)?;
    // No value reaches the device, so it need not have this type.
    let scalar = args.options.common.scalar.unwrap_or(ScalarKind::Bool);
    let (graph, description) = with_scalar!(scalar, read_graph(args))?;
    let size = graph.size();
    let (_, [graph]) = Numbering::squeeze([graph], 0)?;
    let (count, measurement) = match runner.engine.context() {
        // The reference multiplies once for each triangle.
        None => runner.value(
            |_| size,
            |_| reference::triangles(&graph.matrix).map(|count| (count, Work::on_host(count))),
        )?,
        Some(gpu) => {
            let graph = Uploader::new(gpu, false).upload(&graph)?;
            runner.value(
                |_| size,
                |time_kernels| {
                    let triangles =
                        graph.triangles().method(args.method).time_kernels(time_kernels);
                    triangles.reported().wait().map(|(count, report)| (count, report.into()))
                },
            )?
        }
    };
    let operation =
        Operation::new(scalar, runner.engine.method_name(args.method), vec![description]);
    runner.report_value(("triangles", count.into()), operation, measurement)
}

fn read_graph<T: Scalar>(args: &Triangles) -> Result<(Input<bool>, Description)> {
    let common = &args.options.common;
    let request = Request { path: &args.graph, is_mask: common.scalar.is_none() };
    let graph = Input::<T>::read(request, &common.reading.options())?.cast()?;
    let description = graph.description();
    match graph.shape() {
        (rows, cols) if graph.reading.is_bipartite => Err(Failure::Shapes(format!(
            "{} is bipartite: its {rows}×{cols} matrix has other vertices for rows than for \
             columns, and triangles need one set",
            graph.name
        ))),
        (rows, cols) if rows == cols => Ok((graph.without_array_zeros()?, description)),
        (rows, cols) => Err(Failure::Shapes(format!(
            "{} is {rows}×{cols}, and a graph's matrix is square",
            graph.name
        ))),
    }
}
