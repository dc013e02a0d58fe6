//! Steps that give a sparse matrix new values, other than those of products: each is held against its call.

use super::catalogue::{matrix, random};
use super::check::{Testable, map};
use super::dense;
use super::formats::formats_of;
use super::masks::upload;
use crate::num_complex::Complex32;
use crate::{Context, Csr, Dense, Error, Format, Hypersparse, Matrix, Pending, Scalar, Step};

#[track_caller]
fn assert_equal<T: Scalar>(found: &Matrix<T>, called: Pending<'_, Matrix<T>>) {
    let called = called.wait().unwrap();
    let [found, called] =
        [found, &called].map(|it| (it.format(), it.download_hypersparse().wait().unwrap()));
    assert_eq!(found, called);
}

fn run(gpu: &Context, step: Pending<'_, Step>) {
    gpu.run([&step.wait().unwrap()]).wait().unwrap();
}

fn gappy(seed: u64) -> Csr<f64> {
    random(seed, 90, 70, |row| [0, 9, 60, 1][(row as usize + seed as usize) % 4])
}

/// One pattern, with two sets of values.
fn twice<T: Testable>(gpu: &Context, a: &Csr<f64>, format: Format) -> [Matrix<T>; 2] {
    [0.0, 0.4].map(|shift| upload(gpu, &map(a, |value| T::of(value - shift)), format))
}

fn assert_sums<T: Scalar>(
    gpu: &Context,
    [a, next_a]: &[Matrix<T>; 2],
    [b, next_b]: [&Matrix<T>; 2],
) {
    let (plan, mut c) = a.add_plan(b).wait().unwrap();
    assert_equal(&c, a.add(b));
    run(gpu, plan.refill(next_a, next_b, &mut c));
    assert_equal(&c, next_a.add(next_b));
    let (plan, mut c) = a.subtract_plan(b).wait().unwrap();
    assert_equal(&c, a.subtract(b));
    run(gpu, plan.refill(next_a, next_b, &mut c));
    assert_equal(&c, next_a.subtract(next_b));
}

fn assert_sums_in<T: Testable>(
    gpu: &Context,
    (a, b): (&Csr<f64>, &Csr<f64>),
    formats: [Format; 2],
) {
    assert_sums(gpu, &twice::<T>(gpu, a, formats[0]), twice(gpu, b, formats[1]).each_ref());
}

fn vast(gpu: &Context, cells: [(u32, u32); 2]) -> [Matrix<i32>; 2] {
    [1, 5].map(|value| {
        let triplets = cells.map(|(row, column)| (row, column, value + column as i32));
        gpu.upload_hypersparse(&Hypersparse::from_triplets(1 << 31, 1 << 31, triplets).unwrap())
            .unwrap()
    })
}

pub fn sums_are_refilled_in_every_format(gpu: &Context) {
    let (full, empty) = (matrix(9, 7, |_| 0..7), matrix(9, 7, |_| []));
    let (a, b) = (gappy(1), gappy(2));
    for pair in [(&a, &b), (&full, &empty), (&empty, &full), (&empty, &empty)] {
        for &left in formats_of(pair.0) {
            for &right in formats_of(pair.1) {
                assert_sums_in::<f32>(gpu, pair, [left, right]);
            }
        }
    }
    assert_sums_in::<bool>(gpu, (&a, &b), [Format::Sparse; 2]);
    assert_sums_in::<Complex32>(gpu, (&a, &b), [Format::Sparse; 2]);
    assert_sums(
        gpu,
        &vast(gpu, [(5, 5), (1 << 30, 2)]),
        vast(gpu, [(5, 5), (7, 1 << 30)]).each_ref(),
    );
    // One matrix was both operands, which does not bind a refill.
    let both = twice::<f32>(gpu, &a, Format::Sparse);
    assert_sums(gpu, &both, [&both[0], &both[0]]);
}

pub fn rows_are_refilled_in_every_format(gpu: &Context) {
    for host in [gappy(1), matrix(9, 7, |_| 0..7)] {
        for &format in formats_of(&host) {
            let [a, next] = twice::<f32>(gpu, &host, format);
            for rows in [2..7, 0..host.rows(), 3..3] {
                let (plan, mut c) = a.slice_rows_plan(rows.clone()).wait().unwrap();
                assert_equal(&c, a.slice_rows(rows.clone()));
                run(gpu, plan.refill(&next, &mut c));
                assert_equal(&c, next.slice_rows(rows));
            }
            for rows in [&[8, 1, 3, 1][..], &[]] {
                let (plan, mut c) = a.take_rows_plan(rows).wait().unwrap();
                assert_equal(&c, a.take_rows(rows));
                run(gpu, plan.refill(&next, &mut c));
                assert_equal(&c, next.take_rows(rows));
            }
        }
    }
}

pub fn maps_and_scalings_follow_their_operands(gpu: &Context) {
    const PLACED: &str = "a * b + row - column";
    for host in [gappy(1), matrix(9, 7, |_| 0..7), matrix(3, 2, |_| [])] {
        for &format in formats_of(&host) {
            let [a, mut mapped] = twice::<f32>(gpu, &host, format);
            let [mut by_row, mut by_column] = twice(gpu, &host, format);
            let [mut u, v] = [host.rows(), host.cols()]
                .map(|rows| dense::upload(gpu, (rows, 1), |row, _| row as f32));
            let steps = [
                a.map_step(PLACED, 2.0, &mut mapped).wait().unwrap(),
                mapped.scale_rows_step(&u, "a - b", &mut by_row).wait().unwrap(),
                by_row.scale_columns_step(&v, "a * b", &mut by_column).wait().unwrap(),
            ];
            u.write(
                &Dense::new(u.rows(), 1, (0..u.rows()).map(|row| -0.5 * row as f32).collect())
                    .unwrap(),
            )
            .wait()
            .unwrap();
            gpu.run([&gpu.chain(&steps).unwrap()]).wait().unwrap();
            assert_equal(&mapped, a.map(PLACED, 2.0));
            assert_equal(&by_row, mapped.scale_rows(&u, "a - b"));
            assert_equal(&by_column, by_row.scale_columns(&v, "a * b"));
        }
    }
}

pub fn steps_of_values_refuse_what_does_not_fit(gpu: &Context) {
    let [a, mut like, mut other, wide] = ["1 .; . 2", "3 .; . 4", ". 1; 2 .", "1 2 3; 4 5 6"]
        .map(|it| gpu.upload(&Csr::<f32>::from_picture(it)).unwrap());
    let [v, long] = [2, 3].map(|rows| dense::upload(gpu, (rows, 1), |_, _| 1f32));
    let ((sum, mut c), (rows, mut row)) =
        (a.add_plan(&a).wait().unwrap(), a.take_rows_plan(&[1]).wait().unwrap());
    for step in [sum.refill(&a, &other, &mut c), rows.refill(&other, &mut row)] {
        assert!(matches!(step.wait(), Err(Error::WrongPattern { .. })));
    }
    for step in [
        a.map_step("-a", None, &mut other),
        a.scale_rows_step(&v, "a * b", &mut other),
        a.map_step("-a", None, &mut a.clone()),
        a.scale_columns_step(&like.values().unwrap(), "a * b", &mut like),
        sum.refill(&a, &c.clone(), &mut c),
    ] {
        assert!(matches!(step.wait(), Err(Error::InvalidArgument(_))));
    }
    assert!(matches!(
        a.scale_rows_step(&long, "a * b", &mut like).wait(),
        Err(Error::WrongShape { .. })
    ));
    assert!(matches!(a.subtract_plan(&wide).wait(), Err(Error::WrongShape { .. })));
    assert!(a.take_rows_plan(&[2]).wait().is_err() && a.slice_rows_plan(1..3).wait().is_err());
}
