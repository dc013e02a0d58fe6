//! The text that is generated. `tests::translation` runs such text on a device.

use super::{Refusal, Result, generate};

fn translate(wgsl: &str, hand_written: &str) -> Result<String> {
    let wgsl = format!("{wgsl}\n@compute @workgroup_size(64) fn main() {{}}");
    let cuda = generate(&wgsl, hand_written)?;
    let (_, module) = cuda.split_once("namespace kernel {").unwrap();
    Ok(module.split_whitespace().collect::<Vec<_>>().join(" "))
}

#[track_caller]
fn assert_has(wgsl: &str, expected: &str) {
    let cuda = translate(wgsl, "").unwrap();
    assert!(cuda.contains(expected), "no `{expected}` in: {cuda}");
}

#[track_caller]
fn assert_becomes(ty: &str, result: &str, expression: &str, expected: &str) {
    let function = format!("fn f(a: {ty}, b: {ty}, n: u32) -> {result} {{ return {expression}; }}");
    assert_has(&function, &format!("return {expected};"));
}

#[test]
fn signed_arithmetic_wraps() {
    assert_becomes("i32", "i32", "-a * b", "wgsl::multiply(wgsl::negate(a), b)");
    assert_becomes("i64", "i64", "a + b - a", "wgsl::subtract(wgsl::add(a, b), a)");
    assert_becomes("u32", "u32", "(a + b) * (a - b)", "(a + b) * (a - b)");
    assert_becomes("i32", "i32", "-2147483648", "-2147483647 - 1");
}

#[test]
fn shifts_and_divisions_are_guarded_unless_a_constant_makes_them_safe() {
    assert_becomes("u32", "u32", "a << n", "wgsl::shift_left(a, n)");
    assert_becomes("u32", "u32", "a >> 31u", "a >> 31u");
    assert_becomes("i32", "i32", "a << 1u", "wgsl::shift_left(a, 1u)");
    assert_becomes("u32", "u32", "a / b % 3u", "wgsl::divide(a, b) % 3u");
    assert_becomes("i32", "i32", "a % -1", "wgsl::remainder(a, -1)");
}

#[test]
fn a_float_is_clamped_before_it_becomes_an_integer() {
    assert_becomes("f32", "u32", "u32(a)", "u32(wgsl::clamp(a, 0.0f, 4294967000.0f))");
    assert_becomes("f64", "i32", "i32(a)", "i32(wgsl::clamp(a, -2147483648.0, 2147483647.0))");
    assert_becomes("i32", "f32", "f32(a)", "f32(a)");
}

#[test]
fn an_operation_on_vectors_is_written_for_each_component() {
    assert_becomes("vec2<f64>", "vec2<f64>", "a * b.x", "vec2<f64>{a.x * e3, a.y * e3}");
}

#[test]
fn variables_start_at_zero_each_time_they_are_declared() {
    assert_has("var<private> total: f32;", "f32 total = {};");
    assert_has("fn f() { var x: u32; x++; }", "u32 x = {}; x = x + 1u;");
    assert_has("fn f() { loop { var x: u32; x++; break; } }", "while (true) { x = u32{};");
}

#[test]
fn a_load_stays_ahead_of_a_later_call() {
    let wgsl = "var<private> x: u32;
        fn bump() -> u32 { x++; return x; }
        fn f() -> u32 { return x - bump(); }";
    assert_has(wgsl, "const u32 e1 = x; const u32 e2 = bump(); return e1 - e2;");
}

#[test]
fn a_continue_reaches_the_continuing_statements() {
    let wgsl = "fn f() { for (var i = 0u; i < 9u; i++) { if i == 2u { continue; } } }";
    assert_has(wgsl, "goto continuing; } } } continuing:; i = i + 1u;");
}

#[test]
fn names_are_kept_unless_they_are_reserved_or_would_hide_another() {
    let wgsl = "struct Pair { float: f32, end: u32 }
        fn int(long: Pair) -> u32 { let int = long.end; return int; }";
    assert_has(wgsl, "struct Pair { f32 float_2; u32 end; };");
    assert_has(wgsl, "Kernel::int_2(Pair long_2) { const u32 int_3 = long_2.end; return int_3; }");
}

#[test]
fn a_hand_written_body_replaces_the_generated_one() {
    let wgsl = "fn one() -> u32 { return 1u; } fn two() -> u32 { return 2u; }";
    let cuda = translate(wgsl, "// Kernel::one(\nDEVICE u32 Kernel::two() { return 3u; }").unwrap();
    assert!(cuda.contains("DEVICE u32 two();") && cuda.contains("return 1u;"), "{cuda}");
    assert!(cuda.contains("return 3u;") && !cuda.contains("return 2u;"), "{cuda}");
}

#[test]
fn what_has_no_translation_is_an_error_that_names_it() {
    let cases = [
        ("fn f(x: f32) -> f32 { return sin(x); }", "Sin"),
        ("fn f(x: mat2x2<f32>) {}", "Matrix"),
        ("fn f(x: u32) -> u32 { return subgroupAdd(x); }", "SubgroupCollectiveOperation"),
        ("override N: u32; fn f() -> u32 { return N; }", "Override"),
        ("@group(0) @binding(0) var<uniform> x: u32;", "Uniform"),
        ("@group(0) @binding(0) var<storage> x: array<vec3<u32>>;", "a buffer's item"),
        ("@group(0) @binding(0) var<storage> x: array<u32>; fn f() { let p = &x[0]; }", "pointer"),
    ];
    for (wgsl, name) in cases {
        let refusal = translate(wgsl, "").unwrap_err();
        assert!(matches!(refusal, Refusal::Unsupported { .. }), "{refusal}");
        assert!(refusal.to_string().contains(name), "{refusal}");
    }
    assert!(matches!(translate("fn f() -> u32 { return 1.5; }", ""), Err(Refusal::Invalid(_))));
}

/// naga keeps only the kind of a bitcast's type, and takes its width and shape from the operand.
#[test]
fn an_f64_is_cast_to_one_long_word_and_never_to_two_words() {
    assert_becomes("f64", "u64", "bitcast<u64>(a)", "bitcast<u64>(a)");
    assert_becomes("i64", "f64", "bitcast<f64>(a)", "bitcast<f64>(a)");
    for (from, to) in [("f64", "vec2<u32>"), ("vec2<u32>", "f64")] {
        let wgsl = format!("fn f(a: {from}) -> {to} {{ return bitcast<{to}>(a); }}");
        assert!(matches!(translate(&wgsl, ""), Err(Refusal::Invalid(_))));
    }
}
