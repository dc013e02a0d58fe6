//! Shapes and bases that files leave open.

use super::{assert_fails, assert_read, load, plain};
use crate::io::{ReadOptions, Reading, fit_product};

const TALL: &str = "row,col,value\n0,0,1\n1,1,2\n9,0,3\n";

fn readings(options: &ReadOptions, texts: &[&str]) -> Vec<Reading> {
    load::<f64>(options, texts).unwrap().into_iter().map(|loaded| loaded.reading).collect()
}

/// The shapes of two factors and of any mask.
fn fitted(texts: &[&str], is_b_transposed: bool) -> Vec<(usize, usize)> {
    let all = readings(&plain(), texts);
    let (factors, mask) = fit_product([(&all[0], false), (&all[1], is_b_transposed)], all.get(2));
    factors.into_iter().chain(mask).collect()
}

fn empty(shape: &str) -> String {
    format!("%%MatrixMarket matrix coordinate real general\n{shape} 0\n")
}

#[test]
fn a_list_of_rows_and_columns_is_square_only_where_the_product_needs_it() {
    assert_eq!(fitted(&[TALL, TALL], true), [(10, 2); 2]);
    assert_eq!(fitted(&[TALL, TALL], false), [(10, 10); 2]);
    assert_eq!(fitted(&[TALL, "row,col\n0,0\n2,4\n"], false), [(10, 3), (3, 5)]);
    assert_eq!(fitted(&[TALL, "0 1\n"], false), [(10, 10); 2]);
    for (rows, width) in [(2, 2), (10, 10), (5, 2)] {
        assert_eq!(fitted(&[TALL, &empty(&format!("{rows} 1"))], false), [(10, width), (rows, 1)]);
    }
}

#[test]
fn libsvm_files_keep_their_own_widths_where_the_shared_one_cannot_fit() {
    let (x, mask) = ("1 1:1 5:1\n1 2:1\n", "1 2:1\n1 1:1\n");
    assert_eq!(fitted(&[x, x, mask], true), [(2, 5), (2, 5), (2, 2)]);
    assert_eq!(fitted(&[mask, x], false), [(2, 2), (2, 5)]);
    assert_eq!(fitted(&[mask, x], true), [(2, 5); 2]);
}

#[test]
fn a_list_in_one_column_or_one_row_is_a_vector() {
    let lists = ["row,col,value\n0,0,1\n3,0,2\n", "0 2 5\n", "0 1\n1 0\n"];
    let shapes = Vec::from_iter(readings(&plain(), &lists).iter().map(Reading::vector_shape));
    assert_eq!(shapes, [(4, 1), (1, 4), (4, 4)]);
}

#[test]
fn the_width_alone_owes_nothing_to_the_other_operands() {
    let widths = |texts| Vec::from_iter(readings(&plain(), texts).iter().map(Reading::width_alone));
    assert_eq!(widths(&["1 1:1 2:2\n", "1 0:1 2:1\n"]), [Some(2), Some(3)]);
    assert_eq!(widths(&[TALL, "9 1\n", "1 2\n"]), [None, None, Some(3)]);
}

#[test]
fn advice_names_the_base_unless_it_is_known() {
    let advice = |options, text, wanted| {
        readings(&options, &[text])[0].advice_for_length("x", true, wanted).unwrap_or_default()
    };
    let unknown = advice(plain(), "0 1:1 2:2\n", 4);
    assert!(unknown.contains("--index-base 0") && unknown.contains("--features 4"), "{unknown}");
    for known in [advice(plain(), "0 0:1\n", 4), advice(plain().index_base(1), "0 1:1\n", 4)] {
        assert!(known.contains("--features 4") && !known.contains("--index-base"), "{known}");
    }
    assert!(advice(plain(), "1 3\n", 3).contains("--index-base 1"));
    assert_eq!(advice(plain(), "0 3\n", 3), "");
}

#[test]
fn a_csv_that_seems_to_count_from_1_does_not_meet_a_list_that_counts_from_0() {
    let texts = ["row,col,value\n1,2,5\n", "0 1\n"];
    assert_fails(&plain(), &texts, "a: it seems to count from 1");
    assert_read(&plain().index_base(0), &texts, &[". . .; . . 5; . . .", ". 1 .; . . .; . . ."]);
    assert_read(&plain(), &["row,col,value\n1,1,5\n", "0 1\n"], &[". .; . 5", ". 1; . ."]);
}
