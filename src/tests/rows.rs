//! The operations that go by an entry's row or column.

use super::catalogue::{matrix, random};
use super::dense::{cells, upload as upload_dense};
use super::formats::formats_of;
use super::masks::{exact, upload};
use crate::{
    Context, Csr, Error, Format, Hypersparse, Matrix, Monoid, Pending, Semiring, reference,
};

const BY_PLACE: &str = "a + b * row - column";

fn downloaded(matrix: Pending<Matrix<f32>>) -> Csr<f32> {
    matrix.wait().unwrap().download().wait().unwrap()
}

pub fn rows_are_taken_and_placed_in_every_format(gpu: &Context) {
    for host in
        [random(1, 40, 300, |row| [0, 0, 3, 500][row as usize % 4]), matrix(40, 5, |_| 0..5)]
    {
        let host: Csr<f32> = exact(&host);
        for &format in formats_of(&host) {
            let a = upload(gpu, &host, format);
            for rows in [0..40, 3..4, 4..6, 5..31, 40..40] {
                assert_eq!(downloaded(a.slice_rows(rows.clone())), host.slice_rows(rows).unwrap());
            }
            for list in [&[][..], &[0, 1], &[39, 3, 0, 3, 2, 4, 39]] {
                assert_eq!(
                    downloaded(a.take_rows(list)),
                    reference::take_rows(&host, list).unwrap()
                );
            }
            assert_eq!(
                downloaded(a.map(BY_PLACE, 7.0)),
                reference::map(&host, BY_PLACE, 7.0).unwrap()
            );
            let band = reference::select_values(&host, "abs(row - column) < b", 9.0).unwrap();
            assert_eq!(downloaded(a.select_values("abs(row - column) < b", 9.0)), band);
        }
    }
    let host = Csr::<f32>::from_picture("1 2");
    let a = gpu.upload(&host).unwrap();
    for refused in [a.slice_rows(0..2), a.take_rows(&[0, 1])] {
        assert!(matches!(refused.wait(), Err(Error::InvalidArgument(_))));
    }
    // Even a slice of every row has values of its own.
    let mut values = a.slice_rows(0..1).wait().unwrap().values().unwrap();
    gpu.run([&gpu.evaluate("0").step(&mut values).wait().unwrap()]).wait().unwrap();
    assert_eq!(a.download().wait().unwrap(), host);
}

pub fn the_rows_of_a_vast_matrix_cost_only_their_entries(gpu: &Context) {
    let (side, far) = (u32::MAX as usize - 1, 4_000_000_000);
    let vast = |rows, entries: &[(u32, u32, u32)]| {
        Hypersparse::from_triplets(rows, side, entries.to_vec()).unwrap()
    };
    let a = gpu.upload_hypersparse(&vast(side, &[(2, far, 1), (9, 0, 2), (far, 5, 3)])).unwrap();
    let found = |matrix: Pending<Matrix<u32>>| {
        matrix.wait().unwrap().download_hypersparse().wait().unwrap()
    };
    assert_eq!(found(a.slice_rows(3..side)), vast(side - 3, &[(6, 0, 2), (far - 3, 5, 3)]));
    assert_eq!(found(a.take_rows(&[far, 3, 2])), vast(3, &[(0, 5, 3), (2, far, 1)]));
    assert_eq!(
        found(a.map("row + column", None)),
        vast(side, &[(2, far, far + 2), (9, 0, 9), (far, 5, far + 5)])
    );
    let rounded = a.cast::<f32>().wait().unwrap();
    assert!(matches!(
        rounded.select_values("row == column", None).wait(),
        Err(Error::Expression { position: 0, .. })
    ));
}

pub fn transposed_steps_follow_their_values(gpu: &Context) {
    let host: Csr<f32> = exact(&random(2, 30, 50, |row| row % 4 * 9));
    let new = reference::map(&host, "a - b", 1.0).unwrap();
    let x = upload_dense(gpu, (30, 2), |row, column| (row % 5 + column) as f32);
    let product = reference::matmul_dense(
        &reference::transpose(&new).unwrap(),
        &x.download().wait().unwrap(),
        &Semiring::PLUS_TIMES,
    );
    for format in [Format::Sparse, Format::Hypersparse] {
        let a = upload(gpu, &host, format);
        let [mut y, mut by_row, mut by_column, mut diagonal] = [(50, 2), (30, 1), (50, 1), (30, 1)]
            .map(|(rows, cols)| gpu.zeros(rows, cols).wait().unwrap());
        let steps = [
            a.values().unwrap().copy_step(&gpu.upload(&new).unwrap().values().unwrap()),
            a.matmul_dense(&x).transposed().step(&mut y),
            a.reduce_rows_step(Monoid::Min, &mut by_row),
            a.reduce_columns_step(Monoid::Min, &mut by_column),
            a.diagonal_step(&mut diagonal),
        ];
        gpu.run(&steps.map(|step| step.wait().unwrap())).wait().unwrap();
        assert_eq!(cells(&y), product.as_ref().unwrap().values());
        assert_eq!(cells(&by_row), reference::reduce_rows(&new, Monoid::Min).unwrap().values());
        assert_eq!(
            cells(&by_column),
            reference::reduce_columns(&new, Monoid::Min).unwrap().values()
        );
        assert_eq!(cells(&diagonal), reference::diagonal(&new).unwrap().values());
        assert!(matches!(
            a.matmul_dense(&y).transposed().wait(),
            Err(Error::InnerSizes { left: (50, 30), .. })
        ));
    }
}
