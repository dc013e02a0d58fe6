//! Chosen and random expressions, many to a shader, against their values on the host.

use std::sync::LazyLock;

use pollster::block_on;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;

use super::check::Testable;
use super::contexts::LOWERED;
use super::primitives::upload;
use crate::backend::{Binding, Item, Kernel, Source, Variant};
use crate::num_complex::{Complex32, Complex64};
use crate::runtime::{Arguments, Job};
use crate::{Context, Csr, Error, Expression, Result, ScalarKind};

const FUNCTIONS: usize = 48;
const LANES: usize = 64;

static NAMES: LazyLock<Vec<String>> =
    LazyLock::new(|| (0..FUNCTIONS).map(|index| format!("function_{index}")).collect());

/// Each lane applies every function to its own pair of values.
static APPLY: LazyLock<Kernel> = LazyLock::new(|| {
    let calls = NAMES.iter().enumerate().map(|(index, name)| {
        format!(
            "results[{index}u * LANES + lane] = {name}(pairs[2u * lane], pairs[2u * lane + 1u]);\n"
        )
    });
    let wgsl = format!("fn run(workgroup: u32) {{\n{}}}\n", calls.collect::<String>()).leak();
    let source = Source::new("expressions", wgsl, "");
    const BINDINGS: &[&[Binding]] =
        &[&[Binding::read("pairs", Item::Value), Binding::write("results", Item::Value)]];
    let sources = vec![source].leak();
    Kernel { name: "expressions", parameters: &[], bindings: BINDINGS, constants: &[], sources }
});

/// Every operator alone, and the constants that a compiler could object to.
fn chosen(kind: ScalarKind) -> Vec<&'static str> {
    let operators = "a + b; a - b; a * b; a / b; -a; abs(a); conj(a); a == b; a != b; a && b; \
        a || b; select(a == b, 1, a); 1 / 0; a / 0; 0 - 1";
    let ordering = "min(a, b); max(a, b); a < b; a <= b; a > b; a >= b; select(a < b, 1, a)";
    let own = match kind {
        ScalarKind::F32 => {
            "sqrt(a); sqrt(-1); 0.1; -3.4028235e38; 3e38 * 3e38; 1 + 1e-45; exp(a); log(a); pow(a, b)"
        }
        ScalarKind::F64 => {
            "sqrt(a); 0.1; -1.7976931348623157e308; 1e308 * 1e308; 1 + 5e-324; exp(a); log(a); pow(a, b)"
        }
        ScalarKind::I32 => "-2147483648 / -1; a / -1; abs(-2147483648); 2147483647 + 1",
        ScalarKind::U32 => "4294967295 * 4294967295; -(1); a / 4294967295",
        ScalarKind::Bool => "a + b == 1; -a == a",
        ScalarKind::I64 => {
            "-9223372036854775808 / -1; a / -1; 9223372036854775807 + 1; a - 9007199254740993"
        }
        ScalarKind::C64 => "0.1; 1 + 1e-45; abs(a * 1e30); a * 1e30 / (b * 1e30)",
        ScalarKind::C128 => "0.1; 1 + 5e-324; abs(a * 1e300); a * 1e300 / (b * 1e300)",
    };
    let ordering = ordering.split(';').filter(|_| !kind.is_complex());
    operators.split(';').chain(ordering).chain(own.split(';')).collect()
}

/// Text from the whole grammar. With `is_exact`, small whole floats never round.
fn random(kind: ScalarKind, is_exact: bool) -> impl Strategy<Value = String> {
    let (mut leaves, mut prefixes) = (vec!["a", "b", "a", "b", "0", "1"], vec!["-", "abs", ""]);
    let mut infixes = vec!["+", "-", "*", "+", "-", "*", "&&", "||"];
    let (is_float, is_complex) = (kind.part().is_float(), kind.is_complex());
    let rounds = is_float && !is_exact;
    let comparisons = &["==", "!=", "<", "<=", ">", ">="][..if is_complex { 2 } else { 6 }];
    if is_complex {
        prefixes[1] = "conj";
    }
    leaves.extend(match kind {
        _ if rounds => &["3e38", "-1e-40"][..],
        ScalarKind::F32 | ScalarKind::F64 | ScalarKind::C64 | ScalarKind::C128 => &["2", "-3"],
        ScalarKind::I64 => &["-1", "-9223372036854775808", "9007199254740993"],
        ScalarKind::I32 => &["-1", "-2147483648"],
        ScalarKind::U32 => &["7", "4294967295"],
        ScalarKind::Bool => &[],
    });
    prefixes.extend((rounds && !is_complex).then_some("sqrt"));
    infixes.extend((rounds || !is_float).then_some("/"));
    let depth = if is_float && is_exact { 3 } else { 4 };
    (0..depth).fold(select(leaves.clone()).prop_map(String::from).boxed(), |x, _| {
        let pair = (x.clone(), x.clone());
        let test = (select(comparisons), pair.clone())
            .prop_map(|(test, (x, y))| format!("({x} {test} {y})"));
        prop_oneof![
            2 => select(leaves.clone()).prop_map(String::from),
            1 => (select(prefixes.clone()), x).prop_map(|(name, x)| format!("{name}({x})")),
            5 => (select(infixes.clone()), pair.clone())
                .prop_map(|(operator, (x, y))| format!("{x} {operator} {y}")),
            1 => (select(&["min", "max"]), pair.clone())
                .prop_map(move |(name, (x, y))| if is_complex { x } else { format!("{name}({x}, {y})") }),
            1 => test.clone(),
            1 => (test, pair).prop_map(|(test, (x, y))| format!("select({test}, {x}, {y})")),
        ]
        .boxed()
    })
}

/// `first`, then seeded random expressions up to the kernel's number.
fn expressions(kind: ScalarKind, first: &[&str], is_exact: bool) -> Vec<Expression> {
    let (mut runner, strategy) = (TestRunner::deterministic(), random(kind, is_exact));
    let random = std::iter::repeat_with(|| strategy.new_tree(&mut runner).unwrap().current());
    let texts = first.iter().map(|&text| text.into()).chain(random);
    texts.take(FUNCTIONS).map(|text| text.parse().unwrap()).collect()
}

fn variant(kind: ScalarKind, expressions: &[Expression]) -> Variant {
    let plain = Variant::new(&APPLY, LANES as u32).scalar(kind);
    NAMES.iter().zip(expressions).fold(plain, |variant, (name, body)| variant.function(name, body))
}

/// For the compilers alone: what runs on devices, and also the longest text and some that rounds.
pub fn variants(kind: ScalarKind) -> [Variant; 2] {
    let longest = format!("a{}", "-b".repeat(499));
    [expressions(kind, &chosen(kind), true), expressions(kind, &[&longest], false)]
        .map(|expressions| variant(kind, &expressions))
}

/// The value of each expression on each pair.
fn apply<T: Testable>(gpu: &Context, functions: &[Expression], pairs: &[[T; 2]]) -> Result<Vec<T>> {
    let mut job = Job::new(gpu.device());
    let pairs = upload(&job, &bytemuck::pod_collect_to_vec(&T::to_device(pairs.as_flattened())));
    let words = (FUNCTIONS * LANES) as u32 * T::KIND.bytes() as u32 / 4;
    let results = job.scratch_words(words)?;
    let arguments = Arguments::default().buffer("pairs", &pairs).buffer("results", &results);
    job.launch(&variant(T::KIND, functions), 1, &arguments)?;
    let (words, mut values) = (block_on(job.read_now(&results, words))?, Vec::new());
    T::extend_from_device(&mut values, bytemuck::cast_slice(&words));
    Ok(values)
}

fn assert_expressions<T: Testable>(gpu: &Context, values: &[T]) {
    let pairs = values.iter().flat_map(|&a| values.iter().map(move |&b| [a, b]));
    let pairs: Vec<_> = pairs.cycle().take(LANES).collect();
    let expressions = expressions(T::KIND, &chosen(T::KIND), true);
    let results = apply(gpu, &expressions, &pairs).unwrap();
    for (expression, results) in expressions.iter().zip(results.chunks(LANES)) {
        for (&[a, b], found) in pairs.iter().zip(results) {
            // WGSL lets division and roots be a few steps off, and leaves non-finite results open.
            let expected = expression.apply(a, b);
            let is_close = found.is_near(expected, 4.0 * T::EPSILON * expected.modulus());
            assert!(
                is_close || !expected.modulus().is_finite(),
                "{expression} of the {} values {a:?} and {b:?} is {found:?}, not {expected:?}",
                T::KIND
            );
        }
    }
}

pub fn expressions_match_the_host(gpu: &Context) {
    assert_expressions(gpu, &[0.0f32, 1.0, -1.0, 2.0, -2.0, 3.0]);
    assert_expressions(gpu, &[0, 1, -1, 2, -7, 46_341, i32::MIN, i32::MAX]);
    assert_expressions(gpu, &[0, 1, 2, 7, 65_537, 1 << 31, 4_000_000_000, u32::MAX]);
    assert_expressions(gpu, &[false, true]);
    let complex = "0 1 -2i 1+2i 1-2i -2+1i 1+1i";
    assert_expressions(gpu, Csr::<Complex32>::from_picture(complex).values());
    if gpu.device_info().has_f64() {
        assert_expressions(gpu, &[0.0f64, 1.0, -1.0, 2.0, -2.0, 3.0]);
        assert_expressions(gpu, Csr::<Complex64>::from_picture(complex).values());
    }
    if gpu.device_info().has_scalar(ScalarKind::I64) {
        assert_expressions(gpu, &[0, 1, -1, -7, 1 << 32, i64::MIN, i64::MAX - 1, i64::MAX]);
    }
}

#[test]
fn a_launch_refuses_a_function_that_its_scalar_cannot_hold() {
    let functions = expressions(ScalarKind::U32, &["a", "a * -1"], true);
    let outcome = apply(&LOWERED, &functions, &[[0u32; 2]; LANES]);
    assert!(matches!(outcome, Err(Error::Expression { position: 4, .. })));
}
