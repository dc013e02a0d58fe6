//! Counts a graph's triangles, each from its vertex of least degree.

use rayon::prelude::*;

use super::dot::merge;
use crate::allocate::try_filled;
use crate::watch::Stage;
use crate::{Csr, Error, Result, Scalar, Semiring};

/// The number of triangles in the undirected graph with an edge for each entry of the square matrix
/// `a`. Values, directions and the diagonal do not matter.
pub fn triangles<T: Scalar>(a: &Csr<T>) -> Result<u64> {
    Error::check_shape("adjacency matrix", a.shape(), (a.rows(), a.rows()))?;
    let edges = || a.triplets().map(|(row, column, _)| (row, column)).filter(|(u, v)| u != v);
    let mut degrees = try_filled(a.rows(), 0u64)?;
    edges().flat_map(<[u32; 2]>::from).for_each(|vertex| degrees[vertex as usize] += 1);

    // With every edge pointing to the higher degree, no row is long.
    let rank = |vertex: u32| (degrees[vertex as usize], vertex);
    let upwards = edges().map(|(u, v)| if rank(u) < rank(v) { (u, v, 1) } else { (v, u, 1) });
    let graph = Csr::<u32>::from_triplets(a.rows(), a.rows(), upwards)?;
    let stage = Stage::begin("counting", a.rows() as u64);
    let from_vertex = |vertex| {
        stage.step(vertex)?;
        let row = graph.entries(vertex);
        let shared = |&next: &u32| merge(row, graph.entries(next as usize), &Semiring::PLUS_PAIR);
        Ok(row.0.iter().filter_map(shared).map(|(_, matches)| u64::from(matches)).sum::<u64>())
    };
    (0..a.rows()).into_par_iter().map(from_vertex).sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn count(picture: &str) -> Result<u64> {
        triangles(&Csr::<i32>::from_picture(picture))
    }

    #[test]
    fn directions_loops_and_values_do_not_matter() {
        assert_eq!(count(". 1 .; . . 0; -1 . .").unwrap(), 1);
        assert_eq!(count("1 1 1 1; 1 1 1 1; 1 1 1 1; 1 1 1 1").unwrap(), 4);
        assert_eq!(count(". 1 1 1; 1 . 1 .; . . 1 1; . . . .").unwrap(), 2);
        assert_eq!(count("1 1 . 1; 1 1 1 .; . 1 1 1; 1 . 1 1").unwrap(), 0);
    }

    #[test]
    fn the_matrix_must_be_square() {
        assert!(matches!(count("1 1 1; 1 1 1"), Err(Error::WrongShape { found: (2, 3), .. })));
    }
}
