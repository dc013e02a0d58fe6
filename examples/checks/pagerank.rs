//! PageRank in `f64`, by pushing each vertex's rank along its links.

use wgsparse::Csr;

use crate::common::{Result, entries};

/// Fails unless the ranks differ from these by less than 1e-4 in all.
pub fn ranks(graph: &Csr<bool>, damping: f64, found: &[f32]) -> Result {
    let n = graph.rows();
    let mut ranks = vec![1.0 / n as f64; n];
    for _ in 0..120 {
        let mut next = vec![0.0; n];
        for (vertex, rank) in ranks.iter().enumerate() {
            let degree = entries(graph, vertex).count() as f64;
            entries(graph, vertex).for_each(|(target, _)| next[target] += damping * rank / degree);
        }
        // Whatever followed no link jumps.
        let jump = (1.0 - next.iter().sum::<f64>()) / n as f64;
        ranks = next.into_iter().map(|rank| rank + jump).collect();
    }
    let gap: f64 =
        ranks.iter().zip(found).map(|(rank, &found)| (rank - f64::from(found)).abs()).sum();
    if gap < 1e-4 {
        Ok(())
    } else {
        Err(format!("the ranks differ from the host's by {gap:.1e} in all").into())
    }
}
