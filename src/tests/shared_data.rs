//! Real matrices, from the folder that `WGSPARSE_DATA` names, against SciPy's counts.

use std::path::PathBuf;

use super::check::{Expected, Testable, multiply};
use super::contexts::STOCK;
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
