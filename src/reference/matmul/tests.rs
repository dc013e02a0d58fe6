use std::collections::BTreeMap;
use std::fmt::Debug;
use std::str::FromStr;

use super::*;
use crate::io::generate;
use crate::reference::transpose;

#[track_caller]
fn check<T: Scalar + FromStr<Err: Debug>>(semiring: &str, a: &str, b: &str, expected: &str) {
    let (a, b) = (Csr::<T>::from_picture(a), Csr::from_picture(b));
    let c = matmul(&a, &b, &semiring.parse().unwrap()).unwrap();
    assert_eq!(c, Csr::from_picture(expected), "{semiring}");
}

fn times<T: Scalar>(a: &Csr<T>, b: &Csr<T>) -> Result<Csr<T>> {
    matmul(a, b, &Semiring::PLUS_TIMES)
}

fn filled(rows: u32, cols: u32, value: f32) -> Csr<f32> {
    let triplets = (0..rows).flat_map(|row| (0..cols).map(move |column| (row, column, value)));
    Csr::from_triplets(rows as usize, cols as usize, triplets).unwrap()
}

#[test]
fn a_worked_product_has_sorted_columns() {
    check::<f64>("plus-times", "1 2; . 3", "4 . 5; 6 7 .", "16 14 5; 18 21 .");
    check::<f32>("plus-times", "1 1", ". 2 3; 1 . .", "1 2 3");
}

#[test]
fn every_multiply_has_its_meaning() {
    for (multiply, expected) in [
        ("times", "-15 0 21; 0 0 0"),
        ("plus", "-2 3 10; -5 0 7"),
        ("min", "-5 0 3; -5 0 0"),
        ("max", "3 3 7; 0 0 7"),
        ("first", "3 3 3; 0 0 0"),
        ("second", "-5 0 7; -5 0 7"),
        ("pair", "1 1 1; 1 1 1"),
        ("and", "1 0 1; 0 0 0"),
        ("or", "1 1 1; 1 0 1"),
    ] {
        check::<i32>(&format!("plus-{multiply}"), "3; 0", "-5 0 7", expected);
        check::<f32>(&format!("plus-{multiply}"), "3; 0", "-5 0 7", expected);
    }
}

#[test]
fn every_monoid_has_its_meaning_for_one_product_and_for_two() {
    for (monoid, expected) in [
        ("plus", "-3 4 0 -7 0"),
        ("min", "-5 0 0 -7 0"),
        ("max", "2 4 0 -7 0"),
        ("or", "1 1 0 1 0"),
        ("and", "1 0 0 1 0"),
    ] {
        check::<i32>(&format!("{monoid}-times"), "1 1", "2 0 0 -7 .; -5 4 0 . 0", expected);
        check::<f64>(&format!("{monoid}-times"), "1 1", "2 0 0 -7 .; -5 4 0 . 0", expected);
    }
}

#[test]
fn ordinary_arithmetic_on_bool_is_or_and() {
    for semiring in ["plus-times", "or-and"] {
        check::<bool>(semiring, "true false", "true false .; true true true", "true false false");
    }
}

#[test]
fn integers_wrap_except_for_plus_under_min_and_max() {
    check::<u32>("plus-times", "65536", "65537", "65536");
    check::<i32>("plus-times", "1 1", "2147483647; 1", "-2147483648");
    check::<u32>("plus-plus", "4000000000", "4000000000", "3705032704");
    check::<u32>("min-plus", "4000000000", "4000000000", "4294967295");
    check::<i32>("max-plus", "-2000000000", "-2000000000", "-2147483648");
}

#[test]
fn an_absent_entry_is_not_a_zero() {
    check::<f32>("min-plus", "1 .", "2 .; . 7", "3 .");
    check::<f32>("plus-times", "1 1", "1; -1", "0");
    check::<f32>("plus-times", "1 .", ".; 1", ".");
    check::<f32>("plus-times", "1 1", "inf .; . 2", "inf 2");
}

#[test]
fn products_are_added_in_the_order_of_the_left_row() {
    check::<f64>("plus-times", "1e17 1 -1e17; 1e17 -1e17 1", "1; 1; 1", "0; 1");
}

#[test]
fn zero_dimensions_give_empty_results() {
    for (rows, inner, cols) in [(0, 3, 2), (2, 0, 3), (2, 3, 0)] {
        let c = times(&filled(rows, inner, 1.0), &filled(inner, cols, 1.0)).unwrap();
        assert_eq!(c, Csr::from_triplets(rows as usize, cols as usize, []).unwrap());
    }
}

#[test]
fn shapes_that_do_not_fit_are_both_named() {
    let (a, b) = (filled(2, 5, 1.0), filled(3, 5, 1.0));
    assert!(matches!(times(&a, &b), Err(Error::InnerSizes { left: (2, 5), right: (3, 5) })));
    assert!(matches!(count_products(&a, &b), Err(Error::InnerSizes { .. })));
}

#[test]
fn a_gram_matrix_of_ones_counts_the_rows() {
    let x = filled(256, 64, 1.0);
    assert_eq!(times(&transpose(&x).unwrap(), &x).unwrap(), filled(64, 64, 256.0));
}

#[test]
fn counts_past_32_bits_do_not_wrap() {
    let (a, b) = (filled(65_537, 1, 1.0), filled(1, 65_537, 1.0));
    assert!(matches!(times(&a, &b), Err(Error::Limit { size: 4_295_098_369, .. })));
    assert_eq!(count_products(&a, &b).unwrap(), 4_295_098_369);
    assert_eq!(
        matmul_panels(&a, &b, &Semiring::PLUS_TIMES, &Default::default(), 1).unwrap().nnz(),
        4_295_098_369
    );
}

#[test]
fn a_result_that_must_pass_the_limit_is_refused_uncounted_unless_it_is_sieved() {
    // Counting would find one more entry in each row.
    let entries = (0..70_000).map(|column| (0, column, 1.0)).chain([(1, 70_000, 1.0)]);
    let (a, b) = (filled(70_000, 2, 1.0), Csr::from_triplets(2, 70_001, entries).unwrap());
    assert!(matches!(times(&a, &b), Err(Error::Limit { size: 4_900_000_000, .. })));
    let mask = Csr::from_triplets(70_000, 70_001, [(9, 9, true)]).unwrap();
    let masked = matmul_sieved(&a, &b, &Semiring::PLUS_TIMES, &Sieve::default().mask(&mask));
    assert_eq!(masked.unwrap().values(), [1.0]);
}

#[test]
fn columns_can_spread_over_the_whole_index_range() {
    let (cols, far) = (u32::MAX as usize, u32::MAX - 1);
    let b = Csr::from_triplets(2, cols, [(0, 1 << 30, 2), (0, far, 3), (1, 5, 4), (1, far, 5)]);
    let c = times(&Csr::from_picture("1 10"), &b.unwrap()).unwrap();
    assert_eq!((c.cols(), c.row(0)), (cols, Some((&[5, 1 << 30, far][..], &[40, 2, 53][..]))));
}

#[test]
fn short_and_long_rows_equal_sums_in_a_map() {
    let a = generate::<f64>("gen:rmat:9:2").unwrap();
    for b in ["gen:docs:512:12000:30", "gen:docs:512:9000000:30"] {
        let b = generate::<f64>(b).unwrap();
        let c = times(&a, &b).unwrap();
        for row in 0..a.rows() {
            let mut sums = BTreeMap::new();
            for left in a.span(row) {
                for right in b.span(a.columns()[left] as usize) {
                    *sums.entry(b.columns()[right]).or_insert(0.0) +=
                        a.values()[left] * b.values()[right];
                }
            }
            let (columns, values) = c.entries(row);
            assert!(columns.iter().zip(values).eq(&sums), "row {row}");
        }
    }
}

#[test]
fn panels_cover_the_product_in_order_and_keep_to_their_size() {
    let a = generate::<f64>("gen:rmat:8:4").unwrap();
    let whole = times(&a, &a).unwrap();
    let mut row = 0;
    for panel in matmul_panels(&a, &a, &Semiring::PLUS_TIMES, &Default::default(), 1000).unwrap() {
        let panel = panel.unwrap();
        assert!(panel.rows() == 1 || 4 * (panel.rows() + 1) + 12 * panel.nnz() <= 1000);
        assert_eq!(panel, whole.slice_rows(row..row + panel.rows()).unwrap());
        row += panel.rows();
    }
    assert_eq!(row, whole.rows());
}
