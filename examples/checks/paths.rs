//! Breadth-first search with a queue, and Dijkstra's method with a heap.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap, VecDeque};

use wgsparse::{Csr, Dense, Scalar};

use crate::common::{Result, entries};

/// Fails unless each source's column has its hops and its distances. Both must be exact: a rounded sum
/// never falls when a term rises, so every method finds the same least sum along a path.
pub fn paths(
    graph: &Csr<f32>,
    sources: &[usize],
    hops: &Dense<u32>,
    distances: &Dense<f32>,
) -> Result {
    for (column, &source) in sources.iter().enumerate() {
        if !reached(hops, column, u32::MAX).eq(breadth_first(graph, source)) {
            return Err(format!("a search with a queue finds other hops from {source}").into());
        }
        if !reached(distances, column, f32::INFINITY).eq(dijkstra(graph, source)) {
            return Err(format!("Dijkstra's method finds other distances from {source}").into());
        }
    }
    Ok(())
}

/// The vertices that have another value than `unreached` in a column, with those values.
pub fn reached<T: Scalar>(
    found: &Dense<T>,
    column: usize,
    unreached: T,
) -> impl Iterator<Item = (usize, T)> {
    let values = found.values().iter().copied().skip(column).step_by(found.cols());
    values.enumerate().filter(move |&(_, value)| value != unreached)
}

fn breadth_first(graph: &Csr<f32>, source: usize) -> BTreeMap<usize, u32> {
    let mut hops = BTreeMap::from([(source, 0)]);
    let mut queue = VecDeque::from([source]);
    while let Some(u) = queue.pop_front() {
        let next = hops[&u] + 1;
        for (v, _) in entries(graph, u) {
            hops.entry(v).or_insert_with(|| {
                queue.push_back(v);
                next
            });
        }
    }
    hops
}

fn dijkstra(graph: &Csr<f32>, source: usize) -> BTreeMap<usize, f32> {
    let mut settled = BTreeMap::new();
    // Floats with no sign sort as their bits do.
    let mut heap = BinaryHeap::from([(Reverse(0f32.to_bits()), source)]);
    while let Some((Reverse(bits), u)) = heap.pop() {
        settled.entry(u).or_insert_with(|| {
            let distance = f32::from_bits(bits);
            let offer = |(v, length): (usize, f32)| (Reverse((distance + length).to_bits()), v);
            heap.extend(entries(graph, u).map(offer));
            distance
        });
    }
    settled
}
