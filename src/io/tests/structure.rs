use approx::assert_relative_eq;

use crate::io::{AnyMatrix, Symmetry};
use crate::{Csr, Dense, Hypersparse};

#[test]
fn the_symmetry_is_that_of_the_entries_in_every_storage() {
    for (picture, expected) in [
        (". . 2; . . .; 2 . NaN", Symmetry::Symmetric),
        ("0 2; -2 0", Symmetry::SkewSymmetric),
        ("1 2; 3 4", Symmetry::PatternSymmetric),
        (". . .; . . .; 1 . .", Symmetry::General),
        ("1 1", Symmetry::General),
    ] {
        let a = Csr::<f32>::from_picture(picture);
        let vast = Hypersparse::from_triplets(a.rows(), a.cols(), a.triplets()).unwrap();
        let dense = Dense::new(a.rows(), a.cols(), a.values().into()).ok().map(AnyMatrix::Dense);
        let structure = AnyMatrix::Sparse(a).structure();
        assert_eq!(structure.symmetry, expected, "{picture}");
        assert!(
            dense
                .into_iter()
                .chain([AnyMatrix::Hypersparse(vast)])
                .all(|a| a.structure() == structure)
        );
    }
}

#[test]
fn row_lengths_count_the_empty_rows() {
    let found = AnyMatrix::Sparse(Csr::<i32>::from_picture("1 2 3; . . .; . 4 .")).structure();
    assert_eq!((found.shortest_row, found.longest_row, found.empty_rows), (0, 3, 1));
    assert_relative_eq!(found.mean_row, 4.0 / 3.0);
}
