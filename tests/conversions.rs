//! `Csr` to and from the matrices of sprs, faer and nalgebra-sparse.

use faer::sparse::{SparseColMat, SparseRowMat, SymbolicSparseColMat, SymbolicSparseRowMat};
use nalgebra_sparse::{CscMatrix, CsrMatrix};
use sprs::{CsMat, CsMatI};
use wgsparse::{Csr, Error, reference};

/// Not square, with an empty row and a stored zero.
fn sample() -> Csr<f32> {
    Csr::from_triplets(3, 4, [(0, 1, 1.0), (0, 3, 2.0), (2, 0, 0.0), (2, 1, 4.0)]).unwrap()
}

fn empty(rows: usize, cols: usize) -> Csr<f32> {
    Csr::from_triplets(rows, cols, []).unwrap()
}

/// Where the offsets, the columns and the values lie.
fn addresses(a: &Csr<f32>) -> [usize; 3] {
    [a.row_offsets().as_ptr().addr(), a.columns().as_ptr().addr(), a.values().as_ptr().addr()]
}

fn there_and_back<M>(a: Csr<f32>) -> Csr<f32>
where
    M: TryFrom<Csr<f32>, Error = Error> + TryInto<Csr<f32>, Error = Error>,
{
    M::try_from(a).unwrap().try_into().unwrap()
}

fn exceeded<M>(outcome: Result<M, Error>) -> (&'static str, u64) {
    match outcome {
        Err(Error::Limit { what, limit, .. }) => (what, limit),
        other => panic!("{:?}", other.err()),
    }
}

#[test]
fn every_matrix_type_gives_back_what_it_was_given() {
    for trip in [
        there_and_back::<CsMat<f32>>,
        there_and_back::<CsMatI<f32, i16, u64>>,
        there_and_back::<SparseRowMat<usize, f32>>,
        there_and_back::<SparseColMat<u32, f32>>,
        there_and_back::<CsrMatrix<f32>>,
        there_and_back::<CscMatrix<f32>>,
    ] {
        for a in [sample(), empty(0, 2), empty(2, 0), empty(0, 0)] {
            assert_eq!(trip(a.clone()), a);
        }
    }
}

#[test]
fn the_other_crates_see_the_same_entries() {
    let by_sprs = CsMat::try_from(sample()).unwrap();
    let by_faer = SparseColMat::<usize, f32>::try_from(sample()).unwrap();
    let by_nalgebra = CscMatrix::try_from(sample()).unwrap();
    for (row, column) in (0..3).flat_map(|row| (0..4).map(move |column| (row, column))) {
        let wanted = sample().get(row, column);
        assert_eq!(by_sprs.get(row, column).copied(), wanted);
        assert_eq!(by_faer.as_ref().get(row, column).copied(), wanted);
        assert_eq!(by_nalgebra.index_entry(row, column).into_value(), wanted.unwrap_or(0.0));
    }
    assert_eq!(Csr::try_from(by_sprs.to_csc()).unwrap(), sample());
    assert_eq!(Csr::try_from(by_faer.as_ref()).unwrap(), sample());
    assert_eq!(Csr::try_from(&by_nalgebra).unwrap(), sample());
}

#[test]
fn rows_with_indices_of_32_bits_are_not_copied() {
    for (trip, kept) in [
        (there_and_back::<CsMatI<f32, u32>> as fn(_) -> _, 0),
        (there_and_back::<CsMatI<f32, i32>>, 0),
        (there_and_back::<SparseRowMat<u32, f32>>, 0),
        (there_and_back::<CsrMatrix<f32>>, 2),
    ] {
        let a = sample();
        let before = addresses(&a);
        assert_eq!(addresses(&trip(a))[kept..], before[kept..]);
    }
}

#[test]
fn offsets_of_sprs_may_start_past_zero() {
    let (whole, wanted) = (CsMat::try_from(sample()).unwrap(), sample().slice_rows(1..3).unwrap());
    assert_eq!(Csr::try_from(whole.slice_outer(1..3)).unwrap(), wanted);
    let shifted = CsMat::new((2, 4), vec![2, 2, 4], vec![0, 1], vec![0.0, 4.0]);
    assert_eq!(Csr::try_from(shifted).unwrap(), wanted);
    let transpose = reference::transpose(&wanted).unwrap();
    assert_eq!(Csr::try_from(whole.slice_outer(1..3).transpose_view()).unwrap(), transpose);
}

#[test]
fn lines_of_faer_may_be_unsorted_and_have_repeats_and_spare_room() {
    const SPARE: f32 = f32::NAN;
    for (offsets, lengths, indices, values) in [
        (vec![0u32, 2, 2, 5], None, vec![3, 1, 1, 0, 1], vec![2.0, 1.0, 1.5, 0.0, 2.5]),
        (vec![0, 2, 2, 4], Some(vec![2, 0, 2]), vec![1, 3, 0, 1], vec![1.0, 2.0, 0.0, 4.0]),
        (vec![1, 3, 3, 5], None, vec![9, 1, 3, 0, 1, 9], vec![SPARE, 1.0, 2.0, 0.0, 4.0, SPARE]),
        (
            vec![0, 3, 4, 6],
            Some(vec![2, 0, 2]),
            vec![3, 1, 9, 9, 1, 0],
            vec![2.0, 1.0, SPARE, SPARE, 4.0, 0.0],
        ),
    ] {
        let (starts, counts, places) = (offsets.clone(), lengths.clone(), indices.clone());
        let rows = SymbolicSparseRowMat::new_unsorted_checked(3, 4, starts, counts, places);
        let rows = SparseRowMat::new(rows, values.clone());
        assert_eq!(Csr::try_from(rows.as_ref()).unwrap(), sample());
        assert_eq!(Csr::try_from(rows).unwrap(), sample());
        let columns = SymbolicSparseColMat::new_unsorted_checked(4, 3, offsets, lengths, indices);
        let columns = Csr::try_from(SparseColMat::new(columns, values)).unwrap();
        assert_eq!(columns, reference::transpose(&sample()).unwrap());
    }
}

#[test]
fn sizes_that_an_index_type_cannot_hold_are_limits() {
    let (rows, columns) = ("the number of rows", "the number of columns");
    let full = Csr::from_triplets(2, 20_000, (0..40_000).map(|at| (at % 2, at / 2, 1.0))).unwrap();
    assert_eq!(exceeded(CsMatI::<f32, i16>::try_from(full)), ("the number of entries", 32_767));
    assert_eq!(exceeded(CsMatI::<f32, u16>::try_from(empty(65_535, 1))), (rows, 65_534));
    assert_eq!(exceeded(CsMatI::<f32, u16>::try_from(empty(1, 65_536))), (columns, 65_535));
    assert_eq!(there_and_back::<CsMatI<f32, u16>>(empty(65_534, 65_535)).shape(), (65_534, 65_535));

    let signed = i32::MAX as u64;
    assert_eq!(exceeded(CsMatI::<f32, i32>::try_from(empty(1, 1 << 31))), (columns, signed));
    assert_eq!(exceeded(SparseRowMat::<u32, f32>::try_from(empty(1, 1 << 31))), (columns, signed));

    let words = u64::from(u32::MAX);
    assert_eq!(exceeded(Csr::try_from(CsrMatrix::<f32>::zeros(1, 1 << 32))), (columns, words));
    assert_eq!(exceeded(Csr::try_from(CscMatrix::<f32>::zeros(1 << 32, 1))), (rows, words - 1));
}
