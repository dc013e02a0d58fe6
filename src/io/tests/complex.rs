//! Complex values in every format. Their parts are compared by their text, which is exact.

use num_complex::{Complex32, Complex64};

use super::{assert_refused, npy, parse, plain};
use crate::io::{self, OutputFormat, Source, Symmetry, WriteOptions, Writer};
use crate::{Csr, Error, ScalarKind, Value};

fn file(kind: &str, lines: &str) -> String {
    let (format, symmetry) = kind.split_once(' ').unwrap();
    format!("%%MatrixMarket matrix {format} complex {symmetry}\n{lines}")
}

fn shown<T: Copy + Into<Value>>(values: &[T]) -> String {
    Vec::from_iter(values.iter().map(|&value| value.into().to_string())).join(" ").replace(".0", "")
}

#[test]
fn each_symmetry_gives_its_own_image() {
    use Symmetry::*;
    for (kind, lines, expected, symmetry) in [
        ("coordinate general", "2 2 2\n2 1 1 2\n2 1 .5 -3\n", "1.5-1j", General),
        ("coordinate symmetric", "2 2 1\n2 1 1 2\n", "1+2j 1+2j", Symmetric),
        ("coordinate skew-symmetric", "2 2 1\n2 1 1 2\n", "-1-2j 1+2j", SkewSymmetric),
        ("coordinate hermitian", "2 2 2\n1 1 5 0\n2 1 1 2\n", "5+0j 1-2j 1+2j", Hermitian),
        ("array general", "1 2\n1 2\n3 4\n", "1+2j 3+4j", General),
        ("array symmetric", "2 2\n5 1\n1 2\n6 0\n", "5+1j 1+2j 1+2j 6+0j", Symmetric),
        ("array skew-symmetric", "2 2\n1 2\n", "0+0j -1-2j 1+2j 0+0j", SkewSymmetric),
        ("array hermitian", "2 2\n5 0\n1 2\n6 0\n", "5+0j 1-2j 1+2j 6+0j", Hermitian),
    ] {
        let text = file(kind, lines);
        let loaded = plain().read::<Complex32>(Source::stream("a", text.as_bytes())).unwrap();
        assert_eq!(shown(loaded.matrix.values()), expected, "{kind}");
        assert_eq!(
            (loaded.matrix.structure().symmetry, loaded.own_type()),
            (symmetry, ScalarKind::C128)
        );
    }
}

#[test]
fn a_real_type_refuses_complex_values_but_a_truth_takes_them() {
    let text = file("coordinate general", "1 3 3\n1 1 0 0\n1 2 0 2\n1 3 1 0\n");
    assert_refused(parse::<f64>(&text), 1, "use --type c64 or c128");
    assert_refused(parse::<i64>("row,col,value\n0,0,1+2j\n"), 2, "use --type c64 or c128");
    let array = npy::file(">c8", "False", "(1,)", &[1f32, -2.0].map(f32::to_be_bytes).concat());
    assert!(
        matches!(parse::<f32>(&array), Err(Error::InvalidMatrix(cause)) if cause.contains("c128"))
    );
    assert_eq!(shown(parse::<Complex64>(&array).unwrap().values()), "1-2j");
    assert_eq!(parse::<bool>(&text).unwrap().values(), [false, true, true]);
    let mask = plain().read::<u32>(Source::stream("m", text.as_bytes()).as_mask()).unwrap();
    assert_eq!(mask.matrix.values(), [0, 1, 1]);
}

#[test]
fn a_bad_part_is_refused_at_its_line() {
    for (entry, cause) in [
        ("1", "no imaginary part"),
        ("1 2 3", "one field more"),
        ("1+2j 0", "a field of its own"),
        ("1 1e39", "use --type c128"),
    ] {
        let text = file("coordinate general", &format!("1 1 1\n1 1 {entry}\n"));
        assert_refused(parse::<Complex32>(text), 3, cause);
    }
}

#[test]
fn a_real_file_has_no_imaginary_parts_and_its_integers_do_not_round() {
    let text = "%%MatrixMarket matrix coordinate integer general\n1 1 1\n1 1 16777217\n";
    assert_eq!(shown(parse::<Complex64>(text).unwrap().values()), "16777217+0j");
    assert_refused(parse::<Complex32>(text), 3, "c64 cannot hold");
}

#[test]
fn every_format_gives_back_what_was_written() {
    let folder = tempfile::tempdir().unwrap();
    let a = Csr::<Complex64>::from_picture("0.1-1e-30i -2.5; 1e30i 0.3333333333333333+1i");
    let narrow: Csr<Complex32> = crate::reference::cast(&a).unwrap();
    for name in ["a.mtx", "a.npz", "a.npy", "a.csv", "a.tsv"] {
        let path = folder.path().join(name);
        io::write(&path, &a).unwrap();
        assert_eq!(shown(io::read::<Complex64>(&path).unwrap().values()), shown(a.values()));
        io::write(&path, &narrow).unwrap();
        assert_eq!(shown(io::read::<Complex32>(&path).unwrap().values()), shown(narrow.values()));
    }
    let ranked = WriteOptions::new(OutputFormat::Csv).best_first(true);
    let writer = Writer::<_, Complex32>::with_options(Vec::new(), 1, 1, 0, &ranked);
    assert!(matches!(writer, Err(Error::InvalidArgument(_))));
}

#[test]
fn a_first_line_of_complex_values_is_no_header() {
    for (options, text) in [
        (super::format("table"), "1+2j,3j\n4-1j,5\n"),
        (plain(), "a,a,1+2j\na,b,0+3j\nb,a,4-1j\nb,b,5\n"),
    ] {
        let loaded = options.read::<Complex64>(Source::stream("a", text.as_bytes())).unwrap();
        assert_eq!(shown(loaded.matrix.values()), "1+2j 0+3j 4-1j 5+0j");
    }
}
