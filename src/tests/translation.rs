//! WGSL where C++ would mean something else, run on a device against the answers that WGSL defines.

use std::sync::LazyLock;

use pollster::block_on;

use super::contexts::{LOWERED, LOWERED_CUDA};
use crate::Context;
use crate::backend::{Binding, Item, Kernel, Source, Variant};
use crate::runtime::{Arguments, Device, Job};

const LANES: u32 = 32;

const DECLARATIONS: &str = "
struct Pair { float: f32, items: array<u32, 2> }
const STEPS = array(3u, 5u, 7u);
const UNIT = vec2(0.0f, 1.0f);
var<private> counter: u32;
var<workgroup> common_word: u32;
var<workgroup> slots: array<atomic<u32>, LANES>;

fn next() -> u32 { counter++; return counter; }
fn double(long: ptr<function, Pair>) { (*long).items[params.one] *= 2u; }
fn doubled(pair: Pair) -> u32 {
    var copy = pair;
    double(&copy);
    return copy.items[1] + pair.items[1];
}
fn through_workgroup(word: u32) -> u32 {
    if lane == 0u { common_word = word; }
    return workgroupUniformLoad(&common_word);
}
fn failed_exchange(word: u32) -> u32 {
    atomicStore(&slots[lane], word);
    let swap = atomicCompareExchangeWeak(&slots[lane], 0u, 1u);
    return swap.old_value + u32(swap.exchanged) + atomicSub(&slots[lane], 1u);
}
fn looped(end: u32) -> u32 {
    var sum = 0u;
    for (var i = 0u; i < end; i++) {
        var fresh: u32;
        fresh += i;
        switch i {
            case 1u, 2u: { continue; }
            case 3u: { break; }
            default: { fresh *= 10u; }
        }
        sum += fresh;
    }
    loop {
        let before = sum;
        if sum % 2u == 1u { continue; }
        sum += 100u;
        continuing { sum++; break if before > 100u; }
    }
    return sum;
}
";

/// The values that cases work on, which no compiler can foresee.
const OPERANDS: &str = "
    let one = params.one;
    let zero = one - 1u;
    let minus = -i32(one);
    let least = i32(one << 31u);
    let x = f32(one);
";

/// Each is an expression, with its value as a `u32`.
type Cases = &'static [(&'static str, u32)];

const CASES: Cases = &[
    ("least + minus > least", 1),
    ("-least == least && abs(least) == least", 1),
    ("one << (32u + one)", 2),
    ("least >> (62u + one)", u32::MAX),
    ("7u / zero + 7u % zero", 7),
    ("least / minus + least % minus", 1 << 31),
    ("7 * minus % 4", -3i32 as u32),
    ("x * 1e20", 4_294_967_040),
    ("-x", 0),
    ("i32(x * -1e20)", 1 << 31),
    ("x * 7.5 % 2.0 * 2.0", 3),
    ("bitcast<u32>(-x)", 0xbf80_0000),
    ("bitcast<f32>(one << 30u)", 2),
    ("round(x * 2.5) + floor(x * 10.5)", 12),
    ("ldexp(x * 3.0, 4)", 48),
    ("frexp(x * 48.0).fract * 100.0 + f32(frexp(vec2(x, x * 48.0)).exp.y)", 81),
    ("round(fma(sqrt(x * 16.0), inverseSqrt(x * 4.0), exp2(x * 3.0)))", 10),
    ("round(pow(x * 2.0, 5.0) + log(exp(x * 3.0)))", 35),
    ("clamp(minus, 2, 5) + sign(least) + i32(sign(x - 1.0))", 1),
    ("countOneBits(minus) + countLeadingZeros(i32(zero))", 64),
    ("countTrailingZeros(zero) + firstTrailingBit(one * 8u)", 35),
    ("firstLeadingBit(zero) & firstTrailingBit(zero)", u32::MAX),
    ("firstLeadingBit(minus * 9) + firstLeadingBit(minus)", 2),
    ("reverseBits(one)", 1 << 31),
    ("counter + next() * 10u + next() * 100u + counter * 1000u", 2210),
    ("u32(zero == 1u && next() == 0u) + counter", 2),
    ("doubled(Pair(x, array(one, STEPS[one])))", 15),
    ("looped(5u * one)", 146),
    ("failed_exchange(4u * one)", 8),
    ("through_workgroup(lane + 9u)", 9),
    ("dot(vec2(x, 2.0).yx * 3.0 + UNIT, vec2(10.0, x))", 64),
    ("select(vec4(vec2(one), 2u, 3u), vec4(9u), vec4(zero, one, one, zero) == vec4(one))[one]", 9),
    ("any(vec2(one, zero) > vec2(zero)) & !all(vec2(one, zero) > vec2(zero))", 1),
];

/// These need features that not every wgpu adapter has.
const CUDA_CASES: Cases = &[
    ("bitcast<u64>(f64(x)) >> 32u", 0x3ff0_0000),
    ("bitcast<f64>(i64(one) << 62u)", 2),
    ("(i64(one) << 63u) / i64(minus) + i64(minus) > 0", 1),
    ("u64(one) << (64u + one)", 2),
    ("f64(x) * 1e20", u32::MAX),
    ("i64(x * 1e30) >> 32u", 0x7fff_ff80),
    ("countOneBits(i64(minus)) + firstLeadingBit(i64(one) << 40u)", 104),
    ("ldexp(frexp(f64(x) * 48.0).fract, 3) + abs(-vec2(f64(x))).y", 7),
    ("subgroupShuffleXor(vec2(f64(lane), f64(x)), 5u).x", 5),
    ("subgroupBallot(lane < 3u).x + u32(subgroupAll(lane < 3u))", 7),
];

/// The first lane stores each case's value.
fn kernel(name: &'static str, cases: &[Cases]) -> Kernel {
    let lines = cases.concat().into_iter().enumerate().map(|(index, (case, _))| {
        format!("{{ let value = u32({case}); if lane == 0u {{ results[{index}] = value; }} }}\n")
    });
    let lines: String = lines.collect();
    let wgsl = format!("{DECLARATIONS}fn run(workgroup: u32) {{{OPERANDS}{lines}}}\n").leak();
    const BINDINGS: &[&[Binding]] = &[&[Binding::write("results", Item::Word)]];
    let sources = vec![Source::new("cases", wgsl, "")].leak();
    Kernel { name, parameters: &[&["one"]], bindings: BINDINGS, constants: &[], sources }
}

static PORTABLE: LazyLock<Kernel> = LazyLock::new(|| kernel("cases", &[CASES]));
static ALL: LazyLock<Kernel> = LazyLock::new(|| kernel("all_cases", &[CASES, CUDA_CASES]));

fn assert_cases(gpu: &Context, kernel: &'static Kernel, cases: &[Cases]) {
    let (mut job, cases) = (Job::new(gpu.device()), cases.concat());
    let results = job.scratch_words(cases.len() as u32).unwrap();
    let arguments = Arguments::default().buffer("results", &results).word("one", 1);
    job.launch(&Variant::new(kernel, LANES), 1, &arguments).unwrap();
    let results = block_on(job.read_now(&results, cases.len() as u32)).unwrap();
    let found: Vec<_> = cases.iter().map(|case| case.0).zip(results).collect();
    let wrong: Vec<_> = found.iter().filter(|found| !cases.contains(found)).collect();
    assert!(found.len() == cases.len() && wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn wgpu_gives_the_expected_answers() {
    assert_cases(&LOWERED, &PORTABLE, &[CASES]);
}

#[test]
#[ignore = "needs an NVIDIA GPU"]
fn generated_cuda_gives_the_expected_answers_on_nvidia() {
    assert_cases(&LOWERED_CUDA, &ALL, &[CASES, CUDA_CASES]);
}

#[test]
#[ignore = "needs NVRTC"]
fn nvrtc_compiles_every_case() {
    let variant = Device::specialise(&super::shaders::imagined_cuda(), &Variant::new(&ALL, LANES));
    let cubin = crate::backend::cuda::compile_cubin(&variant, 90);
    assert!(cubin.unwrap_or_else(|error| panic!("{error}")).starts_with(b"\x7fELF"));
}
