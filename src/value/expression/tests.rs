use proptest::test_runner::TestRunner;

use super::*;
use crate::{Operator, Scalar};

#[track_caller]
fn value<T: Scalar>(text: &str, a: T, b: T) -> T {
    let expression = Expression::parse(text).unwrap();
    expression.check(T::KIND).unwrap();
    expression.apply(a, b)
}

/// Checks that `marked`, less its `^`, is refused at that place and for that cause.
#[track_caller]
fn refused(kind: ScalarKind, marked: &str, reason: &str) {
    let outcome = Expression::parse(&marked.replace('^', "")).and_then(|parsed| parsed.check(kind));
    let Err(Error::Expression { position, cause, .. }) = outcome else { panic!("{marked} passed") };
    assert_eq!(Some(position), marked.find('^'), "{marked}: {cause}");
    assert!(cause.contains(reason), "{marked}: {cause}");
}

#[test]
fn operators_bind_and_group_as_in_c() {
    for (text, expected) in [
        ("a - b - 1", 3),
        ("a-(b-1)", 5),
        ("1 + a * b", 22),
        ("100 / a * b", 42),
        ("-a + b", -4),
        ("a--b - -1", 11),
        ("a < b + 5", 1),
        ("(a > b) * 5 + (a == b) + (a != b)", 6),
        ("(a <= 7) + (a >= 7) + (a <= b) + (b >= a) + (a < 7) + (a > 7)", 2),
        ("a || b && 0", 1),
        ("b == 3 && a", 1),
        ("min(a, b) * 10 + max(a, b)", 37),
        ("select(a < b, 1, 2) + select((a > b), 10, 20)", 12),
        ("\tabs(b\u{a0}- a)\r\n", 4),
        ("1e2 + 2.0 + 1E+1 + 30e-1", 115),
    ] {
        assert_eq!(value(text, 7, 3), expected, "{text}");
    }
}

#[test]
fn integers_wrap_and_every_division_has_a_value() {
    assert_eq!(value("a / b", -7, 2), -3);
    assert_eq!((value("a / b", 7, 0), value("1 / 0", 0u32, 0)), (0, 0));
    for text in ["a / b", "-a", "abs(a)", "a * b", "-2147483648", "2147483647 + 1"] {
        assert_eq!(value(text, i32::MIN, -1), i32::MIN, "{text}");
    }
    assert_eq!(value("a * b", u32::MAX, u32::MAX), 1);
    assert_eq!((value("a - b", 1, 2u32), value("-a / b", 1, 2u32)), (u32::MAX, u32::MAX / 2));
}

#[test]
fn a_complex_quotient_and_modulus_do_not_overflow_on_the_way() {
    let z = |re: f64, im: f64| num_complex::Complex::new(re * 1e300, im * 1e300);
    for (divisor, re, im) in [(z(2.0, 1.0), 2.0, 1.0), (z(1.0, 2.0), 2.2, -0.4)] {
        let quotient = value("a / b", z(3.0, 4.0), divisor);
        approx::assert_relative_eq!(
            &[quotient.re, quotient.im][..],
            &[re, im][..],
            max_relative = 1e-15
        );
    }
    approx::assert_relative_eq!(value("abs(a)", z(3.0, -4.0), z(0.0, 0.0)).re, 5e300);
}

#[test]
fn every_step_on_bool_gives_a_bool() {
    let table =
        |text| [(0, 0), (0, 1), (1, 0), (1, 1)].map(|(a, b)| value(text, a > 0, b > 0) as u8);
    assert_eq!([table("a + b"), table("a - b")], [[0, 1, 1, 1], [0, 1, 1, 0]]);
    assert_eq!([table("a * b"), table("a / b")], [[0, 0, 0, 1]; 2]);
    assert_eq!([table("-a"), table("a + a == 1")], [[0, 0, 1, 1]; 2]);
}

#[test]
fn floats_round_at_every_step_and_numbers_only_once() {
    assert_eq!((value("a + b - a", 1e8, 1f32), value("a + b - a", 1e8, 1f64)), (0.0, 1.0));
    assert_eq!(value("sqrt(a) / b + .1", 2f32, 3.0), 2f32.sqrt() / 3.0 + 0.1);
    assert_eq!(value("1.00000005960464477539062501", 0f32, 0.0), 1.0 + f32::EPSILON);
    assert_eq!(value("3.4028235e38", 0f32, 0.0), f32::MAX);
    assert_eq!(value("1 / -a", 0f64, 0.0), f64::NEG_INFINITY);
    assert_eq!(value("(a != a) + (a && b) + (a < b) + min(b, a)", f64::NAN, 5.0), 7.0);
}

#[test]
fn an_operator_means_the_same_as_its_expression() {
    fn check<T: Scalar>(values: &[T]) {
        for operator in Operator::ALL {
            for (&a, &b) in values.iter().flat_map(|a| values.iter().map(move |b| (a, b))) {
                assert_eq!(Expression::from(operator).apply(a, b), operator.apply(a, b));
            }
        }
    }
    check(&[0.0, 0.1, -2.5, f32::MAX]);
    check(&[0, -3, i32::MIN, i32::MAX]);
    check(&[0, 2, u32::MAX]);
    check(&[false, true]);
    check(&[0, -3, i64::MIN, i64::MAX - 1, i64::MAX]);
}

#[test]
fn bad_text_is_refused_at_its_place() {
    for (marked, reason) in [
        ("^", "expected a value, but the text ends"),
        ("a *^* b", "expected a value, not \"*\""),
        ("a ^b", "expected an operator, not \"b\""),
        ("a ^× b", "not \"×\""),
        ("a ^= b", "not \"=\""),
        ("0^,5 * a", "not \",\""),
        ("(a + b^", "\")\""),
        ("a^); } fn", "not \")\""),
        ("a + ^ab", "unknown name \"ab\""),
        ("min(a^)", "min takes 2 arguments"),
        ("abs(a^, b)", "abs takes 1 argument"),
        ("max ^a", "\"(\""),
        ("0 < a ^< 1", "do not chain"),
        ("1 + ^select(b, a, a < b)", "comparison first"),
        ("min(a, -^inf)", "no infinity"),
        ("^2a", "not a number"),
        ("^1.0f", "not a number"),
        ("^1e+", "not a number"),
        ("^1e999", "no type"),
        ("^0.1e-999", "no type"),
    ] {
        refused(ScalarKind::F64, marked, reason);
    }
}

#[test]
fn what_a_scalar_lacks_is_refused_at_its_place() {
    use ScalarKind::{Bool, C64, F32, I32, I64, U32};
    for (kind, numbers) in [
        (F32, &["1e39", "-1e39", "1e-46"][..]),
        (I32, &["0.5", "2147483648", "-2147483649"]),
        (I64, &["9007199254740992.5", "9223372036854775808", "-9223372036854775809"]),
        (C64, &["1e39", "1e-46"]),
        (U32, &["-1", "4294967296"]),
        (Bool, &["2", "-1", "0.5"]),
    ] {
        for number in numbers {
            refused(kind, &format!("a * ^{number}"), &format!("{kind} cannot hold"));
        }
    }
    refused(I32, "1 + ^sqrt(a)", "not i32");
    refused(I32, "^exp(a)", "exp needs f32 or f64");
    refused(C64, "^pow(a, 2)", "pow needs f32 or f64");
    refused(F32, "a + ^row", "only map and select_values");
    let unary = |text| Expression::parse(text).unwrap().check_unary();
    assert!(unary("abs(a)").is_ok());
    assert!(matches!(unary("a + b"), Err(Error::Expression { position: 4, .. })));
}

#[test]
fn nesting_and_length_stop_at_their_limits() {
    assert_eq!(value(&format!("{}a{}", "(".repeat(32), ")".repeat(32)), 5, 0), 5);
    assert_eq!(value(&format!("10{}", "+a".repeat(499)), 1, 0), 509);
    for opening in ["(", "-", "abs("] {
        refused(ScalarKind::I32, &format!("{}^{opening}a", opening.repeat(33)), "more than 32");
    }
    refused(ScalarKind::I32, &format!("{}^éa", "a".repeat(999)), "longer than 1000");
}

#[test]
fn a_message_points_at_the_place_on_one_short_line() {
    let message = |text: &str| Expression::parse(text).unwrap_err().to_string();
    assert_eq!(
        message("a\u{a0}+\n\u{1b} b"),
        "bad expression: expected a value, not \"\\u{1b}\"\n  a +   b\n      ^"
    );
    let long = message(&format!("{0}?{0}", "a + ".repeat(100)));
    let [_, text, caret] = long.lines().collect::<Vec<_>>()[..] else { panic!("{long}") };
    assert_eq!(text.chars().nth(caret.len() - 1), Some('?'));
    assert!(text.chars().count() < 100);
}

#[test]
fn source_grows_with_the_text_and_copies_none_of_it() {
    let source = |text: &str| Expression::parse(text).unwrap().source("f", ScalarKind::I32);
    let nested = |depth| source(&format!("{}a{}", "abs(b / ".repeat(depth), ")".repeat(depth)));
    assert!(nested(32).len() < 5 * nested(8).len());
    assert_eq!(source("((a))\u{2003}+ 01.50e1"), source("a+15"));
}

#[test]
fn any_text_is_an_expression_or_an_error_that_prints() {
    let text = r"(a|b|min\(|select\(|[-+*/<>=!&|(),. e0-9]|\PC){0,12}";
    let outcome = TestRunner::deterministic().run(&text, |text| {
        match Expression::parse(&text) {
            Ok(expression) => assert_eq!(expression.to_string(), text.trim()),
            Err(error) => assert!(error.to_string().ends_with('^')),
        }
        Ok(())
    });
    outcome.unwrap();
}
