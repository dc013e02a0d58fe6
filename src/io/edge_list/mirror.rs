//! Completes an undirected graph that may list an edge in one direction or in both.

use rayon::prelude::*;

use crate::allocate::try_with_capacity;
use crate::matrix::{Batches, Triplet};
use crate::{Error, Result, Scalar};

/// The reverses of the edges that are listed in one direction only. Adding the others' too would
/// double their weights.
pub(super) fn missing_reverses<T: Scalar>(batches: &Batches<T>) -> Result<Vec<Triplet<T>>> {
    let count = batches.iter().map(Vec::len).sum();
    let (mut edges, mut reverses) = (try_with_capacity(count)?, try_with_capacity(count)?);
    edges.extend(batches.iter().flatten().copied().filter(|edge| edge.0 != edge.1));
    let pair = |edge: &Triplet<T>| (edge.0.min(edge.1), edge.0.max(edge.1));
    edges.par_sort_by_key(pair);
    for parallel in edges.chunk_by(|left, right| pair(left) == pair(right)) {
        let weights = |is_upper| {
            parallel.iter().filter(move |edge| (edge.0 < edge.1) == is_upper).map(|edge| edge.2)
        };
        if parallel.iter().all(|edge| edge.0 == parallel[0].0) {
            reverses.extend(parallel.iter().map(|&(from, to, weight)| (to, from, weight)));
        } else if !weights(true).eq(weights(false)) {
            return Err(Error::InvalidMatrix(
                "a comment calls the graph undirected, but an edge has other weights than its \
                 reverse: remove the comment to read the lines as they stand"
                    .into(),
            ));
        }
    }
    reverses.shrink_to_fit();
    Ok(reverses)
}
