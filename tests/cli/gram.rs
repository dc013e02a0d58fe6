use std::fs;

use super::{BACKENDS, Folder};

#[test]
fn each_kernel_has_its_parameters_and_defaults() {
    let folder = Folder::new();
    // Its rows are (1, 0), (3, 4) and (0, 0).
    fs::write(folder.path("x"), "+1 1:1\n-1 1:3 2:4\n-1\n").unwrap();
    folder.write_array("y.mtx", "1 2", "0 2");
    for (options, expected) in [
        ("", [0.0, 8.0, 0.0]),
        ("--kernel cosine", [0.0, 0.8, 0.0]),
        ("--kernel polynomial", [1.0, 125.0, 1.0]),
        ("--kernel polynomial --gamma -1e0 --coef0 -2 --degree 2", [4.0, 100.0, 4.0]),
        ("--kernel rbf", [-2.5, -6.5, -2.0].map(f64::exp)),
    ] {
        let array = folder.array(&format!("gram x y.mtx --backend host {options}"));
        let values = array.strip_prefix("3 1: ").unwrap().split(' ');
        let errors =
            values.zip(expected).map(|(text, value)| (text.parse::<f64>().unwrap() - value).abs());
        assert!(errors.sum::<f64>() < 1e-12, "{options}: {array}");
    }
}

#[test]
fn a_result_over_the_memory_cap_streams_column_after_column() {
    let (folder, operands) = (Folder::new(), "gen:docs:90:40:5 gen:docs:200:40:5@1 --type i32");
    let mut cells = vec!["0"; 90 * 200];
    let product = folder.matrix(&format!("multiply {operands} --transpose-b --backend host"));
    for line in product.lines().skip(1) {
        let fields: Vec<_> = line.split(' ').collect();
        let [row, column] = [0, 1].map(|field| fields[field].parse::<usize>().unwrap() - 1);
        cells[column * 90 + row] = fields[2];
    }
    for backend in BACKENDS {
        let array = folder.array(&format!("gram {operands} {backend} --memory 32K"));
        assert!(array == format!("90 200: {}", cells.join(" ")), "{backend}");
    }
}

#[test]
fn one_operand_goes_with_itself() {
    let (folder, line) = (Folder::new(), "gram a.mtx --backend host");
    assert_eq!(folder.array(line), "2 2: 5 6 6 25");
    assert!(folder.run(line, 0).0.starts_with("2×2, 4 entries from 6 products (f64, linear)"));
}

#[test]
fn samples_of_two_widths_are_refused_with_the_remedy() {
    let folder = Folder::new();
    fs::write(folder.path("narrow"), "+1 1:1 2:1\n").unwrap();
    folder.assert_fails("gram a.mtx narrow --backend host", 1, "with --features 3");
}
