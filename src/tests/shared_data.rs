//! Real matrices, from the folder that `WGSPARSE_DATA` names, against SciPy's counts.

use std::collections::BTreeMap;
use std::path::PathBuf;

use super::check::{Expected, METHODS, Testable, multiply};
use super::contexts::{HOST, STOCK, STOCK_PORTABLE};
use crate::num_complex::{Complex32, Complex64};
use crate::value::scalar::convert;
use crate::{Context, Method, Semiring, io, reference};

/// The file of each matrix, and the fields of its line in `EXPECTED.tsv`.
pub fn real_matrices() -> Vec<(PathBuf, Vec<String>)> {
    let folder =
        PathBuf::from(std::env::var_os("WGSPARSE_DATA").expect("WGSPARSE_DATA")).join("matrices");
    let table = std::fs::read_to_string(folder.join("EXPECTED.tsv")).unwrap();
    let rows = table.lines().skip(1).map(|line| line.split('\t').map(String::from).collect());
    rows.map(|fields: Vec<String>| (folder.join(format!("{}.mtx.gz", fields[0])), fields)).collect()
}

/// Checks each real-valued matrix with at most `most_products`, and returns how many that was.
pub fn assert_real_matrices<T: Testable>(runs: &[(&Context, Method)], most_products: u64) -> usize {
    let mut checked = 0;
    for (path, fields) in real_matrices() {
        let (name, counts) =
            (&fields[0], [6, 7, 8].map(|field| fields[field].parse::<u64>().unwrap()));
        // mhd1280b is complex.
        if name == "mhd1280b" || counts[0] > most_products {
            continue;
        }
        let a = io::read::<T>(path).unwrap();
        let b = if fields[5] == "A*A" { a.clone() } else { reference::transpose(&a).unwrap() };
        let expected = Expected::new(&a, &b, &Semiring::PLUS_TIMES);
        for &(gpu, method) in runs {
            let context = format!("{name}, {}, {method}", gpu.device_info().backend());
            let (product, report) = multiply(gpu, &a, &b, &Semiring::PLUS_TIMES, method);
            let longest = (0..product.rows()).map(|row| product.span(row).len()).max().unwrap();
            assert_eq!(
                [report.products().unwrap(), product.nnz() as u64, longest as u64],
                counts,
                "{context}"
            );
            expected.assert_matches(&product, &context);
        }
        checked += 1;
    }
    checked
}

#[test]
#[ignore = "needs WGSPARSE_DATA"]
fn smaller_real_matrices_give_the_expected_counts_and_values() {
    assert_eq!(assert_real_matrices::<f32>(&[(&STOCK, Method::Auto)], 6_000_000), 13);
    assert_eq!(assert_real_matrices::<f32>(&[(&STOCK, Method::RowMerge)], 1_000_000), 8);
}

/// Squares the Hermitian mhd1280b, and holds it against a product that shares no code with ours.
pub fn assert_complex_square<T: Testable>(gpu: &Context) {
    let (path, fields) = real_matrices().into_iter().find(|row| row.1[0] == "mhd1280b").unwrap();
    let a = io::read::<T>(path).unwrap();
    // Each cell's sum, the sum of its products' moduli, and their number.
    let mut cells = BTreeMap::<_, (Complex64, f64, f64)>::new();
    for (row, inner, left) in a.triplets() {
        let (columns, values) = a.row(inner as usize).unwrap();
        for (&column, &right) in columns.iter().zip(values) {
            let product = convert::<T, Complex64>(left) * convert::<T, Complex64>(right);
            let cell = cells.entry((row, column)).or_default();
            *cell = (cell.0 + product, cell.1 + product.norm(), cell.2 + 1.0);
        }
    }
    assert_eq!(cells.len().to_string(), fields[7]);
    let least_normal = if T::EPSILON > f64::EPSILON { f32::MIN_POSITIVE.into() } else { 0.0 };
    let a = gpu.upload(&a).unwrap();
    for method in METHODS {
        for product in [a.matmul(&a), a.h().matmul(&a)] {
            let square = product.method(method).wait().unwrap().download().wait().unwrap();
            assert_eq!(square.nnz(), cells.len());
            for (row, column, found) in square.triplets() {
                let (sum, size, count) = cells[&(row, column)];
                let slack = (count + 2.0) * T::EPSILON * size + 4.0 * count * least_normal;
                assert!(
                    found.is_near(convert(sum), slack),
                    "({row}, {column}): {found:?}, not {sum}"
                );
            }
        }
    }
}

#[test]
#[ignore = "needs WGSPARSE_DATA"]
fn a_hermitian_matrix_squares_as_a_plain_product_does() {
    assert_complex_square::<Complex64>(&HOST);
    assert_complex_square::<Complex64>(&STOCK);
    assert_complex_square::<Complex32>(&STOCK_PORTABLE);
}
