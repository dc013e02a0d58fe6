//! Triangles: the masked product of a graph that is already oriented, and the whole count.

use wgsparse::{Csr, Method, Semiring, reference};

use super::Bench;
use super::measure::{reported, verdict};
use crate::Result;
use crate::source::Source;

pub fn run(bench: &mut Bench, source: &Source) -> Result<()> {
    let graph = source.load::<f32>()?;
    let expected = reference::triangles(&graph)?;
    let check = |found: u64| {
        verdict((found != expected).then(|| format!("{found} triangles, not {expected}")))
    };

    let oriented = orient(&graph)?;
    let note = format!("{expected} triangles, {} edges", oriented.nnz());
    bench.begin("oriented", None);
    bench.methods(
        &[Method::Auto, Method::BucketedDot],
        |gpu| Ok(gpu.upload(&oriented)?),
        |_, l, method, effort| {
            let call = |timed| {
                let matmul = l.matmul(l.t()).mask(l).semiring(Semiring::PLUS_PAIR).method(method);
                let (wedges, report) = matmul.time_kernels(timed).reported().wait()?;
                Ok((wedges.exact_sum().wait()?, report))
            };
            Ok(reported(effort, call, check)?.noting(&note))
        },
    );

    bench.begin("as given", None);
    bench.ours(
        |gpu| Ok(gpu.upload(&graph)?),
        |_, graph, effort| {
            reported(effort, |timed| graph.triangles().time_kernels(timed).reported().wait(), check)
        },
    );
    Ok(())
}

/// Each edge of the undirected graph once, pointing to its end of higher degree.
fn orient(graph: &Csr<f32>) -> Result<Csr<u32>> {
    let n = graph.rows();
    let edges = places(graph).filter(|(u, v)| u != v).map(|(u, v)| (u.min(v), u.max(v), 1.0));
    let distinct = Csr::from_triplets(n, n, edges)?;
    let mut degrees = vec![0u32; n];
    places(&distinct).flat_map(<[u32; 2]>::from).for_each(|vertex| degrees[vertex as usize] += 1);
    let upwards =
        places(&distinct).map(|(u, v)| match degrees[u as usize] <= degrees[v as usize] {
            true => (u, v, 1),
            false => (v, u, 1),
        });
    Ok(Csr::from_triplets(n, n, upwards)?)
}

fn places(matrix: &Csr<f32>) -> impl Iterator<Item = (u32, u32)> {
    matrix.row_offsets().windows(2).zip(0..).flat_map(|(ends, row)| {
        let columns = &matrix.columns()[ends[0] as usize..ends[1] as usize];
        columns.iter().map(move |&column| (row, column))
    })
}
