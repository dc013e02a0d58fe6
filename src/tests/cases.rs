//! Small cases whose answers are worked out here.

use super::catalogue::{matrix, random};
use super::check::{METHODS, map, multiply};
use super::contexts::{STOCK, STOCK_PORTABLE};
use crate::{Context, Csr, Error, Method, Operator, Semiring, Triplets};

pub fn worked_cases_give_their_answers(gpu: &Context) {
    let cases = [
        ("1 1", ". 2 3; 1 . .", Semiring::PLUS_TIMES, "1 2 3"),
        ("1 1", "1; -1", Semiring::PLUS_TIMES, "0"),
        ("0 2; 3 .", "5 .; . 0", Semiring::PLUS_TIMES, "0 0; 15 ."),
        ("0 3.4028235e38", "3.4028235e38; 3.4028235e38", Semiring::MIN_PLUS, "3.4028235e38"),
        ("1 .", "2 .; . 7", Semiring::MIN_PLUS, "3 ."),
    ];
    for method in METHODS {
        for (a, b, semiring, c) in &cases {
            let [a, b, c] = [a, b, c].map(|picture| Csr::<f32>::from_picture(picture));
            assert_eq!(multiply(gpu, &a, &b, semiring, method).0, c, "{method}");
        }
        let far = Csr::<u32>::from_picture("4000000000");
        assert_eq!(multiply(gpu, &far, &far, &Semiring::MIN_PLUS, method).0.values(), [u32::MAX]);

        let [a, b] =
            ["1 .", ".; 1"].map(|picture| gpu.upload(&Csr::<f32>::from_picture(picture)).unwrap());
        let empty = a.matmul(&b).method(method).wait().unwrap().transpose().wait().unwrap();
        let square = empty.matmul(&empty).method(method).wait().unwrap();
        assert_eq!(square.download().wait().unwrap(), Csr::from_picture("."));
    }
}

pub fn non_finite_values_touch_only_what_they_feed(gpu: &Context) {
    let a = map(&random(1, 12, 40, |row| 3 * row), |_| 1f32);
    let clean =
        map(&matrix(40, 60, |row| (0..60).filter(move |column| (column + row) % 3 != 0)), |_| 2f32);
    let poison = |(&column, &value): (&u32, &f32)| {
        [f32::NAN, f32::INFINITY].get(column as usize).copied().unwrap_or(value)
    };
    let values = clean.columns().iter().zip(clean.values()).map(poison).collect();
    let poisoned =
        Csr::new(40, 60, clean.row_offsets().to_vec(), clean.columns().to_vec(), values).unwrap();
    for method in METHODS {
        let [clean, poisoned] =
            [&clean, &poisoned].map(|b| multiply(gpu, &a, b, &Semiring::PLUS_TIMES, method).0);
        assert_eq!(
            (clean.row_offsets(), clean.columns()),
            (poisoned.row_offsets(), poisoned.columns())
        );
        for (entry, _) in clean.columns().iter().enumerate().filter(|(_, column)| **column >= 2) {
            assert_eq!(clean.values()[entry], poisoned.values()[entry]);
        }
    }
}

pub fn stale_buffers_leave_no_trace(gpu: &Context) {
    let large = gpu.upload(&map(&random(1, 40, 40, |_| 9), |value| value as f32)).unwrap();
    let a = gpu.upload(&Csr::<f32>::from_picture("1 1; . 1")).unwrap();
    for method in METHODS {
        large.matmul(&large).method(method).wait().unwrap();
        for _ in 0..20 {
            let square = a.matmul(&a).method(method).wait().unwrap();
            let cube = square.matmul(&a).method(method).wait().unwrap();
            assert_eq!(cube.download().wait().unwrap(), Csr::from_picture("1 3; . 1"));
        }
    }
}

pub fn diagonal(size: u32, value: f32) -> Csr<f32> {
    Csr::from_valid_parts(
        size as usize,
        (0..=size).collect(),
        (0..size).collect(),
        vec![value; size as usize],
    )
}

pub fn ones(rows: u32, cols: u32) -> Csr<f32> {
    let (offsets, columns) = ((0..=rows).map(|row| row * cols), (0..rows).flat_map(|_| 0..cols));
    Csr::from_valid_parts(
        cols as usize,
        offsets.collect(),
        columns.collect(),
        vec![1.0; (rows * cols) as usize],
    )
}

pub fn assert_diagonal_product(gpu: &Context, size: u32, method: Method) {
    let (product, _) =
        multiply(gpu, &diagonal(size, 2.0), &diagonal(size, 3.0), &Semiring::PLUS_TIMES, method);
    assert!(product == diagonal(size, 6.0), "{size} rows, {method}");
}

pub fn assert_large_grids(gpu: &Context, method: Method) {
    for size in [65_535, 65_537, 4_194_241] {
        assert_diagonal_product(gpu, size, method);
    }
}

#[test]
fn grids_past_65535_workgroups_reach_the_last_row() {
    assert_large_grids(&STOCK, Method::Auto);
}

/// XᵀX for a matrix of ones, under a cap.
pub fn assert_gram_of_ones(gpu: &Context, rows: u32, cols: u32, cap: u64) {
    let x = gpu.upload(&ones(rows, cols)).unwrap();
    let (gram, report) = x.t().matmul(&x).memory(cap).reported().wait().unwrap();
    assert_eq!(report.products().unwrap(), u64::from(rows) * u64::from(cols * cols));
    assert!(gram.download().wait().unwrap() == map(&ones(cols, cols), |_| rows as f32));
}

pub fn scratch_does_not_grow_with_the_products(gpu: &Context) {
    assert_gram_of_ones(gpu, 256, 64, 1 << 20);
}

#[test]
fn an_entry_count_past_31_or_32_bits_does_not_wrap() {
    for (side, entries) in [(46_341, 2_147_488_281), (65_537, 4_295_098_369)] {
        let [column, row] = [ones(side, 1), ones(1, side)].map(|host| STOCK.upload(&host).unwrap());
        let whole = column.matmul(&row).wait();
        assert!(matches!(whole, Err(Error::Limit { size, .. }) if size == entries));
        let panels = column.matmul(&row).panels().wait().unwrap();
        assert_eq!((panels.nnz(), panels.report().products()), (entries, Some(entries)));
    }
}

#[test]
fn a_count_of_pieces_past_32_bits_is_refused() {
    let [column, row] =
        [ones(1 << 21, 1), ones(1, 1 << 24)].map(|matrix| STOCK_PORTABLE.upload(&matrix).unwrap());
    assert!(
        matches!(column.matmul(&row).wait(), Err(Error::Limit { size, .. }) if size >= 1 << 32)
    );
}

pub fn shapes_that_do_not_fit_are_named(gpu: &Context) {
    let [a, b, mask] = [ones(2, 5), ones(3, 5), ones(2, 2)].map(|host| gpu.upload(&host).unwrap());
    let message = a.matmul(&b).wait().unwrap_err().to_string();
    assert!(message.contains("2×5") && message.contains("3×5"), "{message}");
    let message = a.matmul(b.t()).mask(&mask).wait().unwrap_err().to_string();
    assert_eq!(message, "the mask is 2×2, but must be 2×3");
}

pub fn unsorted_and_repeated_triplets_make_a_sorted_row(gpu: &Context) {
    let triplets = Triplets::on_host(&[0; 3], &[2, 0, 2], &[1f32, 2.0, 3.0]);
    let a = gpu.matrix_from_triplets(1, 3, triplets, Operator::Plus).wait().unwrap();
    assert_eq!(a.download().wait().unwrap(), Csr::from_picture("2 . 4"));
}
