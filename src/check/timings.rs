//! A few workloads, whose times tell a slow path or a slow driver from a healthy one.

use std::time::{Duration, Instant};

use super::guarded;
use crate::{Context, Csr, Dense, DenseMatrix, Matrix, Result, io};

/// The time of one operation on one workload, in `f32`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Timing {
    /// The operation. These names may change.
    pub name: &'static str,
    /// Its operand, as [`io::generate`] takes it.
    pub workload: &'static str,
    /// The median of the warm runs, or the message of the error that stopped them.
    pub time: Result<Duration, String>,
}

/// A workload on the host and on the device, and a vector to multiply it by.
struct Operands<'a> {
    gpu: &'a Context,
    host: Csr<f32>,
    a: Matrix<f32>,
    x: DenseMatrix<f32>,
}

type Call = fn(&Operands) -> Result<()>;

const SQUARE: Call = |it| it.a.matmul(&it.a).wait().map(drop);
const GRID: [&str; 2] = ["gen:grid27:40", "gen:grid27:4"];
const GRAPH: [&str; 2] = ["gen:rmat:14:8", "gen:rmat:6:4"];

/// Each with its workload, and a smaller one.
const TIMED: [(&str, [&str; 2], Call); 6] = [
    ("square", GRID, SQUARE),
    ("square", GRAPH, SQUARE),
    ("square", ["gen:grid5:4"; 2], SQUARE),
    ("triangles", GRAPH, |it| it.a.triangles().wait().map(drop)),
    ("product with a vector", GRID, |it| it.a.matmul_dense(&it.x).wait().map(drop)),
    ("upload and download", GRID, |it| it.gpu.upload(&it.host)?.download().wait().map(drop)),
];

/// An idle GPU lowers its clocks, and needs this much work to raise them.
const WARM_UP: Duration = Duration::from_secs(1);
const RUNS: usize = 5;

pub(super) fn measure(gpu: &Context, is_quick: bool) -> Vec<Timing> {
    let mut warm_up =
        if is_quick || gpu.device_info().is_software() { Duration::ZERO } else { WARM_UP };
    let timing = |(name, workloads, call): (_, [&'static str; 2], _)| {
        let (workload, warm_up) = (workloads[usize::from(is_quick)], std::mem::take(&mut warm_up));
        Timing { name, workload, time: guarded(|| median(gpu, workload, call, warm_up)) }
    };
    TIMED.map(timing).into()
}

fn median(gpu: &Context, workload: &str, call: Call, warm_up: Duration) -> Result<Duration> {
    let host = io::generate(workload)?;
    let x = gpu.upload_dense(&Dense::new(host.cols(), 1, vec![1.0; host.cols()])?)?;
    let operands = Operands { gpu, a: gpu.upload(&host)?, host, x };
    // The first call compiles the kernels.
    call(&operands)?;
    let started = Instant::now();
    while started.elapsed() < warm_up {
        call(&operands)?;
    }
    let mut times = [Duration::ZERO; RUNS];
    for time in &mut times {
        let started = Instant::now();
        call(&operands)?;
        *time = started.elapsed();
    }
    times.sort_unstable();
    Ok(times[RUNS / 2])
}
