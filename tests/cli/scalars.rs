//! Complex numbers and 64-bit integers.

use std::fs::{self, File};

use super::{BACKENDS, Folder, streams};

/// [1+2j 3j; . 2].
const COMPLEX: &str =
    "%%MatrixMarket matrix coordinate complex general\n2 2 3\n1 1 1 2\n1 2 0 3\n2 2 2 0\n";
const SQUARE: &str = "2 2 3\n1 1 -3 4\n1 2 -6 9\n2 2 4 0\n";

fn folder() -> Folder {
    let folder = Folder::new();
    fs::write(folder.path("z.mtx"), COMPLEX).unwrap();
    folder
}

#[test]
fn a_complex_file_makes_the_work_complex() {
    let folder = folder();
    for backend in BACKENDS {
        assert_eq!(folder.matrix(&format!("multiply z.mtx z.mtx {backend}")), SQUARE);
        assert_eq!(folder.json(&format!("multiply z.mtx a.mtx {backend}"))["type"], "c128");
        let adjoint = format!("multiply z.mtx z.mtx --transpose-a --conjugate-a {backend}");
        assert_eq!(folder.matrix(&adjoint), "2 2 4\n1 1 5 0\n1 2 6 3\n2 1 6 -3\n2 2 13 0\n");
    }
    let narrowed = folder.json("multiply z.mtx z.mtx --backend wgpu --portable");
    assert_eq!(narrowed["type"], "c64");
    assert_eq!(folder.json("compare z.mtx z.mtx --against host --repeat 1")["agree"], true);
    assert_eq!(folder.json("info z.mtx")["type"], "c128");
    assert_eq!(folder.run("convert z.mtx -o -", 0).0, COMPLEX);
}

#[test]
fn standard_input_says_its_type_too() {
    let folder = folder();
    let mut command = folder.command("multiply - - --backend host -o -");
    let output = command.stdin(File::open(folder.path("z.mtx")).unwrap()).output().unwrap();
    assert!(streams(output, 0).0.ends_with(SQUARE));
}

#[test]
fn a_complex_mask_leaves_the_work_real() {
    let line = "multiply a.mtx a.mtx --transpose-b --mask z.mtx --backend host";
    assert_eq!(folder().json(line)["type"], "f64");
}

#[test]
fn conjugates_reach_dense_operands_and_dots_print_both_parts() {
    let folder = folder();
    let array = "%%MatrixMarket matrix array complex general\n2 1\n1 1\n0 2\n";
    fs::write(folder.path("x.mtx"), array).unwrap();
    for backend in BACKENDS {
        let line = format!("multiply z.mtx x.mtx --conjugate-b {backend}");
        assert_eq!(folder.array(&line), "2 1: 9 1 0 -4");
        assert_eq!(folder.run(&format!("dot x.mtx x.mtx {backend}"), 0).0, "-4.0+2.0j\n");
    }
}

#[test]
fn what_needs_an_order_or_would_drop_imaginary_parts_is_refused() {
    let folder = folder();
    for options in ["--top-k 1", "--threshold 1", "--semiring min-plus"] {
        folder.assert_fails(&format!("multiply z.mtx z.mtx --backend host {options}"), 2, "order");
    }
    folder.assert_fails("multiply z.mtx z.mtx --backend host --type f64", 1, "c128");
}

#[test]
fn integers_keep_all_of_64_bits() {
    let folder = Folder::new();
    let integer = |value: &str| {
        format!("%%MatrixMarket matrix coordinate integer general\n1 1 1\n1 1 {value}\n")
    };
    fs::write(folder.path("n.mtx"), integer("3037000499")).unwrap();
    let square = "9223372030926249001";
    for backend in BACKENDS {
        folder.run(&format!("multiply n.mtx n.mtx --type i64 {backend} -o c.npz"), 0);
        assert_eq!(folder.run("convert c.npz -o -", 0).0, integer(square));
        let dot = folder.json(&format!("dot n.mtx n.mtx --type i64 {backend}"));
        assert_eq!(dot["value"].to_string(), square);
    }
}
