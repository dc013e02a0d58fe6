//! Dot products of vectors and of pairs of rows, against the reference.

use super::cases::ones;
use super::catalogue::{matrix, noise, random};
use super::check::{Testable, quarters};
use super::contexts::{LOWERED, LOWERED_PORTABLE};
use super::formats::{formats_of, vast};
use crate::{Context, Csr, Error, Hypersparse, Report, Semiring, reference};

fn launches(report: &Report, kernel: &str) -> u64 {
    let named = report.kernels().iter().filter(|launched| launched.name().starts_with(kernel));
    named.map(|launched| launched.launches()).sum()
}

/// The sums must be exact in any order.
#[track_caller]
fn assert_dot<T: Testable>(
    gpu: &Context,
    x: &Csr<f64>,
    y: &Csr<f64>,
    semiring: &Semiring,
) -> Report {
    let matches = reference::dot(x, y, &Semiring::PLUS_PAIR).unwrap().unwrap_or(0.0);
    let (x, y) = (quarters::<T>(x), quarters(y));
    let (left, right) = (gpu.upload(&x).unwrap(), gpu.upload(&y).unwrap());
    let (dot, report) = left.dot(&right).semiring(semiring.clone()).reported().wait().unwrap();
    assert_eq!(dot, reference::dot(&x, &y, semiring).unwrap(), "{left:?}, {right:?}, {semiring}");
    assert_eq!(report.products().unwrap(), matches as u64, "{left:?}, {right:?}");
    report
}

#[track_caller]
pub fn assert_row_dots<T: Testable>(
    gpu: &Context,
    (x, y): (&Csr<f64>, &Csr<f64>),
    pairs: &[(u32, u32)],
    semiring: &Semiring,
) -> Report {
    let matches = reference::row_dots(x, y, pairs, &Semiring::PLUS_PAIR).unwrap();
    let (x, y) = (quarters::<T>(x), quarters(y));
    let (left, right) = (gpu.upload(&x).unwrap(), gpu.upload(&y).unwrap());
    let dots = left.row_dots(&right, pairs).semiring(semiring.clone());
    let (dots, report) = dots.reported().wait().unwrap();
    let expected = reference::row_dots(&x, &y, pairs, semiring).unwrap();
    assert_eq!(dots.len(), pairs.len());
    for (index, pair) in pairs.iter().enumerate() {
        assert_eq!(dots[index], expected[index], "pair {index} of {}: {pair:?}", pairs.len());
    }
    assert_eq!(report.products().unwrap(), matches.into_iter().flatten().sum::<f64>() as u64);
    report
}

/// The steps of a tile, and the tiles whose carries one workgroup adds.
fn tile(gpu: &Context) -> (u32, u32) {
    let tile = gpu.tuned().dot_tile;
    (tile.lanes * tile.steps, tile.lanes)
}

pub fn dots_match_the_reference(gpu: &Context) {
    let (steps, lanes) = tile(gpu);
    let cols = 2 * steps * lanes;
    let run = |start: u32, length: u32| matrix(1, cols, |_| start..start + length);
    let check = |x: &Csr<f64>, y: &Csr<f64>| {
        assert_dot::<f32>(gpu, y, x, &Semiring::PLUS_TIMES);
        assert_dot::<f32>(gpu, x, y, &Semiring::PLUS_TIMES)
    };
    // One entry more ahead of the matches moves them from within the cuts to across them.
    for length in [0, 1, 2, steps / 2 - 1, steps / 2, steps / 2 + 1, steps, 3 * steps + 5] {
        check(&run(1, length), &run(1, length));
        check(&run(0, length + 1), &run(1, length));
    }
    for lone in [0, steps - 2, steps - 1, steps, 3 * steps - 1, 3 * steps] {
        check(&run(0, 3 * steps), &run(lone, 1));
    }
    check(&run(0, 2 * steps), &run(2 * steps, 2 * steps));
    let report = check(&random(1, 1, cols, |_| cols), &random(2, 1, cols, |_| cols / 2));
    assert_eq!(launches(&report, "dot_carry"), if gpu.is_host() { 0 } else { 2 });

    let last = matrix(1, u32::MAX, |_| [7, u32::MAX - 1]);
    check(&last, &last);
    check(&last, &matrix(1, u32::MAX, |_| [8]));
}

/// Rows of very different lengths, some of them empty, and pairs of them in no order.
pub fn mixture(gpu: &Context) -> (Csr<f64>, Csr<f64>, Vec<(u32, u32)>) {
    let (steps, lanes) = tile(gpu);
    let length = |row: u32| match row {
        0 => steps * lanes,
        1..4 => row * steps,
        _ => row % 9,
    };
    let rows = |seed| {
        let spread = move |row: u32| 2 * length(row).max(8);
        let column =
            move |row, draw| noise(seed + u64::from(row * draw + draw)) as u32 % spread(row);
        matrix(60, 2 * steps * lanes, move |row| {
            (0..length(row)).map(move |draw| column(row, draw))
        })
    };
    let any = |seed: u64| (noise(seed) % 59) as u32 + 1;
    let mut pairs: Vec<_> = (0..600).map(|pair| (any(pair), any(pair + 1000))).collect();
    pairs.splice(300..300, [(0, 0), (9, 9), (0, 2), (3, 3)]);
    (rows(1), rows(1 << 32), pairs)
}

pub fn row_dots_match_the_reference(gpu: &Context) {
    let (x, y, pairs) = mixture(gpu);
    let empty = [(9, 0); 300];
    let gaps = [&empty[..], &[(3, 3)], &empty, &[(8, 8)], &empty].concat();
    for pairs in [&pairs[..], &gaps, &empty, &[(0, 0)], &[(8, 8)], &[]] {
        assert_row_dots::<f32>(gpu, (&x, &y), pairs, &Semiring::PLUS_TIMES);
    }
    // Pairs that fill whole tiles, and pairs that end a share before and after one does.
    let (steps, lanes) = tile(gpu);
    let lengths = [steps / 2, steps, steps / 2 - steps / lanes, steps / 2 + steps / lanes];
    let x = matrix(4, steps, |row| 0..lengths[row as usize]);
    let pairs = [(0, 0), (1, 1), (0, 0), (0, 2), (0, 3), (1, 1), (0, 3), (1, 1)];
    assert_row_dots::<f32>(gpu, (&x, &x), &pairs, &Semiring::PLUS_TIMES);
}

/// The multiply tells its operands apart, and no sum is the identity or 0 by chance.
fn assert_another_semiring_and_scalar(gpu: &Context) {
    let (x, y, pairs) = mixture(gpu);
    let semiring = Semiring::custom("min(a, b)", "inf", "a - 2 * b + 100").unwrap();
    if gpu.device_info().has_f64() {
        assert_row_dots::<f64>(gpu, (&x, &y), &pairs, &semiring);
    } else {
        assert_row_dots::<i32>(gpu, (&x, &y), &pairs, &semiring);
    }
}

pub fn dots_keep_their_bits_and_their_nans_apart(gpu: &Context) {
    let entries = (0..9000).map(|column| (0, column, [1e8f32, 1.0, -1e8][column as usize % 3]));
    let x = gpu.upload(&Csr::from_triplets(1, 9000, entries).unwrap()).unwrap();
    let y = gpu.upload(&ones(1, 9000)).unwrap();
    let bits = || x.dot(&y).wait().unwrap().map(f32::to_bits);
    let first = bits();
    assert!((0..20).all(|_| bits() == first));

    let x = gpu.upload(&Csr::<f32>::from_picture("NaN 2 .; 1 1 -1; inf . .")).unwrap();
    let y = gpu.upload(&Csr::<f32>::from_picture(". 3 3; 1 . .")).unwrap();
    let dots = x.row_dots(&y, &[(0, 1), (0, 0), (2, 1), (1, 0), (2, 0)]).wait().unwrap();
    assert!(dots[0].is_some_and(f32::is_nan));
    assert_eq!(dots[1..], [Some(6.0), Some(f32::INFINITY), Some(0.0), None]);
}

#[test]
fn dots_take_any_semiring_and_scalar() {
    assert_another_semiring_and_scalar(&LOWERED);
}

#[test]
fn pairs_that_exceed_a_binding_go_in_batches() {
    let x = random(1, 40, 20_000, |row| if row == 0 { 12_000 } else { row % 5 });
    let many: Vec<_> = (0..30_000).map(|pair| (1 + pair % 39, 1 + pair % 13)).collect();
    let report = assert_row_dots::<f32>(&LOWERED, (&x, &x), &many, &Semiring::PLUS_TIMES);
    assert!(launches(&report, "dot_cuts") > 1);
    let long = assert_row_dots::<f32>(&LOWERED, (&x, &x), &[(0, 0); 100], &Semiring::PLUS_TIMES);
    assert!(launches(&long, "dot_cuts") > 1);
}

#[test]
fn vectors_can_be_rows_or_columns_in_any_format() {
    let forms = |picture: &str| {
        let hosts = [picture.into(), picture.replace(' ', ";")]
            .map(|text: String| Csr::<f32>::from_picture(&text));
        let in_formats = |host: &Csr<f32>| {
            let vector = LOWERED.upload(host).unwrap();
            formats_of(host).iter().map(move |&format| vector.to_format(format).wait().unwrap())
        };
        hosts.iter().flat_map(in_formats).collect::<Vec<_>>()
    };
    let (full, gappy, empty) = (forms("1 2 3"), forms(". 10 100"), forms(". . ."));
    for (x, y) in full.iter().zip(gappy.iter().cycle()) {
        assert_eq!(x.dot(y).wait().unwrap(), Some(320.0), "{x:?}, {y:?}");
    }
    for (x, y) in empty.iter().zip(&full) {
        assert_eq!(x.dot(y).wait().unwrap(), None, "{x:?}, {y:?}");
    }
    let none = LOWERED.upload(&ones(0, 1)).unwrap();
    assert_eq!(none.dot(&none).wait().unwrap(), None);
}

#[test]
fn rows_of_a_hypersparse_matrix_are_found_by_their_numbers() {
    let host = Hypersparse::from_triplets(1 << 31, 1 << 31, vast()).unwrap();
    let (x, numbers) = (LOWERED.upload_hypersparse(&host).unwrap(), host.row_numbers());
    let slots: Vec<_> = (0..100).map(|slot| (slot, slot % 7)).collect();
    let mut pairs: Vec<_> =
        slots.iter().map(|&(i, j)| (numbers[i as usize], numbers[j as usize])).collect();
    let csr = host.stored_rows();
    let mut expected = reference::row_dots(csr, csr, &slots, &Semiring::PLUS_TIMES).unwrap();
    pairs.extend([(numbers[0] + 1, numbers[0]), (numbers[0], numbers[0] + 1)]);
    expected.extend([None; 2]);
    assert_eq!(x.row_dots(&x, &pairs).wait().unwrap(), expected);
}

#[test]
fn operands_are_cast_straight_to_the_scalar_of_the_result() {
    let x = LOWERED.upload(&Csr::<i32>::from_picture("3 . -2")).unwrap();
    let y = LOWERED.upload(&Csr::<f32>::from_picture("1.5 7 0.5")).unwrap();
    assert_eq!(x.dot_as::<i32>(&y).wait().unwrap(), Some(3));
    assert_eq!(x.dot_as::<f32>(&y).wait().unwrap(), Some(3.5));
    assert_eq!(y.row_dots_as::<i32>(&x, &[(0, 0)]).wait().unwrap(), [Some(3)]);
}

#[test]
fn operands_and_pairs_that_do_not_fit_are_refused() {
    let [x, longer, square] =
        [ones(1, 2), ones(3, 1), ones(2, 2)].map(|host| LOWERED.upload(&host).unwrap());
    assert!(matches!(
        x.dot(&longer).wait(),
        Err(Error::InnerSizes { left: (1, 2), right: (3, 1) })
    ));
    assert!(matches!(x.row_dots(&longer, &[]).wait(), Err(Error::InnerSizes { .. })));
    assert!(x.dot(&square).wait().unwrap_err().to_string().contains("2×2 matrix is not a vector"));
    let outside = x.row_dots(&square, &[(0, 1), (1, 0)]).wait().unwrap_err();
    assert!(outside.to_string().contains("pair 1 is (1, 0)"), "{outside}");
    let foreign = LOWERED_PORTABLE.upload(&ones(1, 2)).unwrap();
    assert!(matches!(x.dot(&foreign).wait(), Err(Error::WrongContext)));
    assert!(matches!(foreign.dot_as::<f64>(&foreign).wait(), Err(Error::Unsupported(_))));
}

#[test]
#[ignore = "needs an NVIDIA GPU"]
fn the_stock_tiles_give_the_right_dots_on_nvidia() {
    use super::contexts::{STOCK, STOCK_CUDA, STOCK_PORTABLE};
    for gpu in [&STOCK, &STOCK_CUDA, &STOCK_PORTABLE] {
        dots_match_the_reference(gpu);
        row_dots_match_the_reference(gpu);
        assert_another_semiring_and_scalar(gpu);
    }
}
