//! Plans of products and transposes. Each is made for some values, and refilled with others.

use super::catalogue::{self, Case, matrix, random};
use super::check::{Expected, METHODS, Testable, map};
use super::contexts::{LOWERED, STOCK};
use super::formats::formats_of;
use super::masks::{SENSES, Sense, exact, masks, upload, varied};
use crate::reference::{self, Sieve};
use crate::{
    Context, Csr, Dense, Error, Format, Matrix, Method, Plan, Result, Scalar, Semiring, Step,
};

fn host<T: Scalar>(matrix: &Matrix<T>) -> Csr<T> {
    matrix.download().wait().unwrap()
}

fn refill<T: Scalar>(gpu: &Context, plan: &Plan<T>, [a, b]: [&Matrix<T>; 2], c: &mut Matrix<T>) {
    gpu.run([&plan.refill(a, b, c).wait().unwrap()]).wait().unwrap();
}

/// The same pattern, with other values.
fn changed(matrix: &Csr<f64>) -> Csr<f64> {
    map(matrix, |value| 1.0 - value)
}

fn pictured<const N: usize>(gpu: &Context, pictures: [&str; N]) -> [Matrix<f32>; N] {
    pictures.map(|picture| gpu.upload(&Csr::from_picture(picture)).unwrap())
}

pub fn assert_same_bits<T: Testable>(gpu: &Context, Case { name, a, b }: &Case, method: Method) {
    let resident = |matrix| gpu.upload(&map(matrix, T::of)).unwrap();
    let (left, right) = (resident(a), resident(b));
    let product = || left.matmul(&right).method(method);
    let full = match product().wait() {
        Err(Error::Limit { .. }) => {
            return assert!(matches!(product().plan().wait(), Err(Error::Limit { .. })), "{name}");
        }
        full => full.unwrap(),
    };
    let (plan, mut c) = product().plan().wait().unwrap();
    assert!(host(&c) == host(&full), "{name}, {method}");

    let (a, b) = (changed(a), changed(b));
    let (left, right) = (resident(&a), resident(&b));
    // Whatever the plan failed to keep is now overwritten.
    let full = left.matmul(&right).method(method).wait().unwrap();
    refill(gpu, &plan, [&left, &right], &mut c);
    assert!(host(&c) == host(&full), "{name}, {method}");
    Expected::new(&map(&a, T::of), &map(&b, T::of), &Semiring::PLUS_TIMES)
        .assert_matches(&host(&c), name);
}

pub fn refills_have_the_bits_of_the_full_product(gpu: &Context) {
    let mut cases = catalogue::all(gpu.tuned(), 1);
    let corners = ["no ", "a row factored twice", "many rows", "heavy, many windows"];
    let core = catalogue::core().len();
    let others = cases.split_off(core);
    cases.extend(
        others.into_iter().filter(|case| corners.iter().any(|&c| case.name.starts_with(c))),
    );
    for method in METHODS {
        cases.iter().for_each(|case| assert_same_bits::<f32>(gpu, case, method));
    }
    if gpu.device_info().has_f64() {
        assert_same_bits::<f64>(gpu, &cases[core - 1], Method::RowMerge);
    }
}

/// What is asked of a product beside its operands.
#[derive(Clone, Copy, Debug)]
struct Options {
    mask: Option<Sense>,
    no_diagonal: bool,
    method: Method,
    /// Which operands are given as their transposes.
    flips: [bool; 2],
}

/// Checks the first result and a refill of A·Bᵀ.
#[track_caller]
fn assert_planned(gpu: &Context, [a, b, m]: [&Csr<f64>; 3], formats: [Format; 3], with: Options) {
    let m = exact::<f32>(m);
    let resident_mask = upload(gpu, &m, formats[2]);
    let (sieve, mask) = with.mask.map(|sense| masks(&m, &resident_mask, sense)).unzip();
    let sieve: Sieve<f32> = sieve.unwrap_or_default();
    let sieve = if with.no_diagonal { sieve.no_diagonal() } else { sieve };
    let [(first, [left, right]), (second, later)] =
        [[a.clone(), b.clone()], [changed(a), changed(b)]].map(|[a, b]| {
            let sides = [exact::<f32>(&a), reference::transpose(&exact(&b)).unwrap()];
            let given = [0, 1].map(|side| match with.flips[side] {
                true => upload(gpu, &reference::transpose(&sides[side]).unwrap(), formats[side]),
                false => upload(gpu, &sides[side], formats[side]),
            });
            let semiring = &Semiring::PLUS_TIMES;
            (reference::matmul_sieved(&sides[0], &sides[1], semiring, &sieve).unwrap(), given)
        });
    let left = if with.flips[0] { left.t() } else { (&left).into() };
    let right = if with.flips[1] { right.t() } else { (&right).into() };
    let product = mask.into_iter().fold(left.matmul(right), |product, mask| product.mask(mask));
    let product = if with.no_diagonal { product.no_diagonal() } else { product };
    let (plan, mut c) = product.method(with.method).plan().wait().unwrap();
    assert!(host(&c) == first, "{formats:?}, {with:?}");
    refill(gpu, &plan, later.each_ref(), &mut c);
    assert!(host(&c) == second, "{formats:?}, {with:?}");
}

pub fn plans_take_every_format_transpose_and_mask(gpu: &Context) {
    let gappy = |seed, rows| random(seed, rows, 24, |row| [0, 3, 40][row as usize % 3]);
    let sides = |seed, rows| {
        let formats = formats_of(&gappy(seed, rows)).iter();
        let gappy = formats.map(move |&format| (gappy(seed, rows), format));
        gappy.chain([(matrix(rows, 24, |_| 0..24), Format::Full)])
    };
    let m = random(6, 30, 21, |row| row % 4 * 9);
    let pairs = sides(1, 30).flat_map(|a| sides(2, 21).map(move |b| (a.clone(), b)));
    for (turn, ((a, left), (b, right))) in pairs.enumerate() {
        let formats = [left, right, formats_of(&m)[turn % 3]];
        let (flips, no_diagonal) = ([turn % 3 == 0, turn % 5 < 2], turn % 7 < 3);
        let by_rows = [None, None, Some(SENSES[2]), Some(SENSES[3]), Some(SENSES[1])][turn % 5];
        for (mask, method) in
            [(Some(SENSES[turn % 2]), Method::BucketedDot), (by_rows, METHODS[turn % 2])]
        {
            assert_planned(
                gpu,
                [&a, &b, &m],
                formats,
                Options { mask, no_diagonal, method, flips },
            );
        }
    }

    // Dots of every length.
    let formats = [Format::Sparse, Format::Sparse, Format::Hypersparse];
    let (mask, flips) = (Some(SENSES[0]), [false, true]);
    let plain = Options { mask, no_diagonal: false, method: Method::Auto, flips };
    assert_planned(gpu, varied(1).each_ref(), formats, plain);
    // The mask favours the rows, but the whole product is over the lowered binding. The dots that
    // take over come in several waves.
    let (column, m) = (matrix(260, 1, |_| [0]), matrix(260, 260, |_| 0..100));
    assert_planned(gpu, [&column, &column, &m], [Format::Sparse; 3], plain);
    for (rows, cols) in [(0, 4), (4, 0), (4, 4)] {
        let [a, b, m] = [(rows, 3), (cols, 3), (rows, cols)].map(|(r, c)| matrix(r, c, |_| []));
        assert_planned(gpu, [&a, &b, &m], formats, plain);
    }
}

pub fn transposes_are_refilled(gpu: &Context) {
    let gappy = random(1, 90, 70, |row| [0, 9, 60][row as usize % 3]);
    for a in [gappy, matrix(9, 7, |_| 0..7), matrix(0, 3, |_| [])] {
        let [first, second] = [&a, &changed(&a)].map(|a| map(a, f32::of));
        for &format in formats_of(&a) {
            let (plan, mut c) = upload(gpu, &first, format).transpose_plan().wait().unwrap();
            assert_eq!((host(&c), c.format()), (reference::transpose(&first).unwrap(), format));
            let step = plan.refill(&upload(gpu, &second, format), &mut c).wait().unwrap();
            gpu.run([&step]).wait().unwrap();
            assert_eq!(host(&c), reference::transpose(&second).unwrap(), "{format:?}");
        }
    }
}

pub fn a_dense_step_sees_a_refilled_bitmap(gpu: &Context) {
    // The long row needs a schedule.
    for longest in [2, 150] {
        let b = random(1, 40, 200, |row| if row == 7 { longest } else { row % 2 });
        let [first, second] = [&b, &changed(&b)].map(exact::<f32>);
        let flipped = |b| upload(gpu, &reference::transpose(b).unwrap(), Format::Bitmap);
        let (plan, mut c) = flipped(&first).transpose_plan().wait().unwrap();
        let ones = |rows| Dense::new(rows, 1, vec![1.0f32; rows]).unwrap();
        let [x, mut y] = [200, 40].map(|rows| gpu.upload_dense(&ones(rows)).unwrap());
        let product = c.matmul_dense(&x).step(&mut y).wait().unwrap();
        for b in [&second, &first] {
            gpu.run([&plan.refill(&flipped(b), &mut c).wait().unwrap(), &product]).wait().unwrap();
            let sums = reference::matmul_dense(b, &ones(200), &Default::default()).unwrap();
            assert_eq!(y.download().wait().unwrap(), sums);
        }
    }
}

pub fn a_planned_pattern_does_not_depend_on_values(gpu: &Context) {
    let [a, b, later] = pictured(gpu, ["1 1", "1; -1", "1; 2"]);
    for method in METHODS {
        let (plan, mut c) = a.matmul(&b).method(method).plan().wait().unwrap();
        assert_eq!(host(&c), Csr::from_picture("0"));
        refill(gpu, &plan, [&a, &later], &mut c);
        assert_eq!(host(&c), Csr::from_picture("3"));
    }

    // One matrix was both operands and the mask, and none of those ties binds a refill.
    let [a, x, y] = pictured(gpu, ["1 0; . 1", "1 2; . 3", "4 5; . 6"]);
    let (plan, mut c) = a.matmul(&a).semiring(Semiring::MIN_PLUS).plan().wait().unwrap();
    refill(gpu, &plan, [&x, &y], &mut c);
    assert_eq!(host(&c), Csr::from_picture("5 6; . 9"));
    let (plan, mut c) = a.matmul(&a).mask(crate::Mask::from(&a).by_value()).plan().wait().unwrap();
    refill(gpu, &plan, [&x, &y], &mut c);
    assert_eq!(host(&c), Csr::from_picture("4 .; . 18"));
}

pub fn refills_chain_in_one_submit(gpu: &Context) {
    let (p, a) = (random(1, 200, 6, |_| 40), random(2, 200, 200, |row| row % 4));
    let operands = [[&p, &a], [&changed(&p), &a], [&p, &changed(&a)]];
    let operands = operands.map(|pair| pair.map(exact::<f32>));
    let resident = |pair: &[Csr<f32>; 2]| pair.each_ref().map(|one| gpu.upload(one).unwrap());
    let [p, a] = resident(&operands[0]);
    let (first, middle) = p.t().matmul(&a).plan().wait().unwrap();
    let (second, coarse) = middle.matmul(&p).plan().wait().unwrap();
    let (mut steps, mut outputs) = (Vec::<Step>::new(), Vec::new());
    for pair in &operands[1..] {
        let ([p, a], mut output) = (resident(pair), gpu.upload(&host(&coarse)).unwrap());
        steps.push(first.refill(&p, &a, &mut middle.clone()).wait().unwrap());
        steps.push(second.refill(&middle, &p, &mut output).wait().unwrap());
        outputs.push(output);
    }
    drop((first, second, p, a, middle, coarse));
    gpu.run(steps.iter().chain(&steps)).wait().unwrap();
    for ([p, a], output) in operands[1..].iter().zip(&outputs) {
        let times = |a: &_, b| reference::matmul(a, b, &Semiring::PLUS_TIMES).unwrap();
        assert_eq!(host(output), times(&times(&reference::transpose(p).unwrap(), a), p));
    }
}

fn refusal<T: std::fmt::Debug>(result: Result<T>) -> String {
    result.unwrap_err().to_string()
}

pub fn plans_refuse_other_patterns(gpu: &Context) {
    let planned = "1 2 .; . . 3; . . .";
    for (format, other, other_format, differs) in [
        (Format::Sparse, "1 . 2; . . 3; . . .", Format::Sparse, "pattern"),
        (Format::Sparse, "1 . .; . 2 3; . . .", Format::Sparse, "pattern"),
        (Format::Hypersparse, "1 2 .; . . .; . . 3", Format::Hypersparse, "pattern"),
        (Format::Bitmap, "1 2 .; . . .; . . 3", Format::Bitmap, "pattern"),
        (Format::Hypersparse, "1 2 3; . . .; . . .", Format::Hypersparse, "number of stored rows"),
        (Format::Sparse, "1 2 .; . . .; . . .", Format::Sparse, "number of entries"),
        (Format::Sparse, "1 2 .; . . 3", Format::Sparse, "shape"),
        (Format::Sparse, planned, Format::Bitmap, "format"),
    ] {
        let a = upload(gpu, &Csr::<f32>::from_picture(planned), format);
        let other = upload(gpu, &Csr::from_picture(other), other_format);
        let (plan, mut c) = a.matmul(&a).plan().wait().unwrap();
        for (what, [a, b]) in [("left", [&other, &a]), ("right", [&a, &other])] {
            assert_eq!(
                refusal(plan.refill(a, b, &mut c).wait()),
                format!("the {what} operand has another {differs} than the plan was made for")
            );
        }
    }
    let [a, mut other] = pictured(gpu, ["1 .; . 2", ". 1; 2 ."]);
    let (plan, _) = a.matmul(&a).plan().wait().unwrap();
    let (transpose, mut c) = a.transpose_plan().wait().unwrap();
    for (step, part) in
        [(plan.refill(&a, &a, &mut other), "output"), (transpose.refill(&other, &mut c), "operand")]
    {
        assert!(matches!(step.wait(), Err(Error::WrongPattern { what, .. }) if what == part));
    }
    for step in [plan.refill(&a, &c, &mut c.clone()), transpose.refill(&a, &mut a.clone())] {
        assert_eq!(refusal(step.wait()), "the output shares its buffer with an operand");
    }
    let on_host = host(&a);
    for product in
        [a.matmul(&a).top_k(1), a.matmul(&a).threshold(1.0), gpu.matmul_from_host(&on_host, &a)]
    {
        assert!(matches!(product.plan().wait(), Err(Error::InvalidArgument(_))));
    }
}

#[test]
fn plans_refuse_matrices_of_another_context() {
    let ([a], [mut foreign]) = (pictured(&LOWERED, ["1"]), pictured(&STOCK, ["1"]));
    let (plan, mut c) = a.matmul(&a).plan().wait().unwrap();
    for step in [plan.refill(&a, &foreign, &mut c), plan.refill(&a, &a, &mut foreign)] {
        assert!(matches!(step.wait(), Err(Error::WrongContext)));
    }
    assert!(matches!(a.matmul(&foreign).plan().wait(), Err(Error::WrongContext)));
}

#[test]
fn a_plan_keeps_to_a_memory_cap() {
    // The whole product takes 8 bytes for each of 160² entries.
    const CAP: u64 = 200_000;
    let (gpu, column) = (&*LOWERED, matrix(160, 1, |_| [0]));
    let hosts = [&column, &changed(&column), &matrix(160, 160, |_| 0..30)].map(exact::<f32>);
    let [a, later, m] = hosts.each_ref().map(|one| gpu.upload(one).unwrap());
    let product = || a.matmul(a.t()).memory(CAP);
    assert!(matches!(product().plan().wait(), Err(Error::MemoryCap { cap: CAP, .. })));
    let (sieve, mask) = masks(&hosts[2], &m, SENSES[0]);
    let (plan, mut c) = product().mask(mask).plan().wait().unwrap();
    refill(gpu, &plan, [&later, &a], &mut c);
    let row = reference::transpose(&hosts[0]).unwrap();
    let expected = reference::matmul_sieved(&hosts[1], &row, &Semiring::PLUS_TIMES, &sieve);
    assert!(host(&c) == expected.unwrap());
}
