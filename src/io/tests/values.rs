//! Integers that must not round, and repeated entries.

use approx::assert_relative_eq;

use super::{assert_fails, assert_read, assert_refused, parse, plain};
use crate::io::Source;
use crate::{Csr, Result, Scalar};

/// The one entry of a Matrix Market file that lists these values for it.
fn entry<T: Scalar>(field: &str, values: &[&str]) -> Result<T> {
    let lines: String = values.iter().map(|value| format!("1 1 {value}\n")).collect();
    let text =
        format!("%%MatrixMarket matrix coordinate {field} general\n1 1 {}\n{lines}", values.len());
    parse(text).map(|a| a.values()[0])
}

#[test]
fn an_integer_that_would_round_names_the_first_type_that_holds_it() {
    assert_refused(entry::<f32>("integer", &["16777217"]), 3, "use --type f64");
    assert_refused(entry::<f32>("integer", &["1e30"]), 3, "no type holds it");
    assert_refused(entry::<u32>("integer", &["-1"]), 3, "use --type i64");
    assert_refused(entry::<i32>("integer", &["2147483649"]), 3, "use --type i64");
    assert_refused(entry::<f64>("integer", &["9007199254740993"]), 3, "use --type i64");
    assert_refused(parse::<i32>("0 1 9007199254740993"), 1, "use --type i64");
    assert_refused(entry::<i64>("integer", &["9223372036854775809"]), 3, "no type holds it");
    for value in ["9007199254740993", "-9007199254740993.0", "9.007199254740993e15"] {
        assert_refused(entry::<f64>("integer", &[value]), 3, "f64 cannot hold");
    }
    assert_refused(parse::<f64>("1 1:-9007199254740993"), 1, "use --type i64");
    assert_refused(parse::<f64>("0 1 9223372036854775809"), 1, "decimal point");
}

#[test]
fn i64_keeps_every_digit_in_every_format() {
    assert_eq!(entry::<i64>("integer", &["9007199254740992", "1"]).unwrap(), (1 << 53) + 1);
    assert!(entry::<i64>("integer", &["9223372036854775807", "1"]).is_err());
    let picture = "-9223372036854775808 9007199254740993; 9007199254740992 9223372036854775807";
    let (a, folder) = (Csr::<i64>::from_picture(picture), tempfile::tempdir().unwrap());
    for name in ["a.mtx", "a.npz", "a.npy", "a.csv"] {
        crate::io::write(folder.path().join(name), &a).unwrap();
        let loaded = plain().read::<i64>(Source::file(folder.path().join(name))).unwrap();
        assert_eq!(loaded.matrix.structure().symmetry, crate::io::Symmetry::PatternSymmetric);
        assert_eq!(loaded.own_type(), crate::ScalarKind::I64, "{name}");
        assert_eq!(loaded.matrix.into_csr().unwrap(), a, "{name}");
    }
}

#[test]
fn exact_integers_and_declared_floats_are_read() {
    assert_eq!(
        entry::<f64>("integer", &["9007199254740994"]).unwrap() as i64,
        9_007_199_254_740_994
    );
    assert_eq!(entry::<f64>("real", &["9007199254740993"]).unwrap() as i64, 1 << 53);
    assert_eq!(parse::<f32>("1 1:16777217").unwrap().values()[0] as i64, 1 << 24);
    assert!(entry::<bool>("integer", &["9007199254740993"]).unwrap());
    assert_relative_eq!(entry::<f64>("integer", &["1.5"]).unwrap(), 1.5);
}

#[test]
fn a_fraction_is_never_lost_from_an_integer() {
    assert_refused(entry::<i32>("real", &["1.00000000000000001"]), 3, "i32 cannot hold");
    assert_refused(entry::<f64>("integer", &["1.00000000000000001"]), 3, "no integer");
    assert_refused(entry::<f32>("integer", &["1.00000001"]), 3, "no integer");
}

#[test]
fn a_sum_of_integers_is_exact_or_refused() {
    let message = |sum: Result<f32>| sum.unwrap_err().to_string();
    assert!(message(entry("integer", &["16777216", "1"])).ends_with("at (1, 1): use --type f64"));
    assert!(message(entry("real", &["3e38", "3e38"])).ends_with("it overflows"));
    assert_eq!(entry::<f32>("integer", &["16777216", "1", "1"]).unwrap() as i64, 16_777_218);
    assert_eq!(entry::<f32>("real", &["16777216", "1", "1"]).unwrap() as i64, 16_777_218);
    assert_eq!(entry::<i32>("integer", &["2147483647", "1", "-1"]).unwrap(), i32::MAX);
    assert!(entry::<f64>("integer", &["inf", "1"]).unwrap().is_infinite());
    assert_fails(&plain(), &["0,0,9007199254740992\n0,0,1\n"], "sum of the repeated entries");
}

#[test]
fn repeats_combine_by_the_semirings_add_in_every_format() {
    for (semiring, expected) in [
        ("plus-times", "8"),
        ("min-plus", "3"),
        ("max-min", "5"),
        ("or-and", "1"),
        ("a * b; 1; a + b", "15"),
    ] {
        let options = plain().semiring(semiring.parse().unwrap());
        for text in [
            "0 0 5\n0 0 3\n",
            "1 1:5 1:3\n",
            "% sym multiweighted\n1 1 5\n1 1 3\n",
            "%%MatrixMarket matrix coordinate real symmetric\n1 1 2\n1 1 5\n1 1 3\n",
        ] {
            assert_read(&options, &[text], &[expected]);
        }
        assert_read(&options, &["0 0\n0 0\n"], &["1"]);
    }
}

#[test]
fn a_mask_keeps_only_truths_which_never_cancel() {
    let options = plain().semiring("min-plus".parse().unwrap());
    for (text, expected) in [
        ("0 0 1\n0 0 -1\n0 1 0\n0 1 0.5\n1 0 0\n1 1 nan\n", "1 1; 0 1"),
        (
            "%%MatrixMarket matrix coordinate integer skew-symmetric\n2 2 1\n2 1 9007199254740993",
            ". 1; 1 .",
        ),
    ] {
        let mask = options.read::<u32>(Source::stream("m", text.as_bytes()).as_mask()).unwrap();
        assert_eq!(mask.matrix.into_csr().unwrap(), Csr::from_picture(expected));
    }
}
