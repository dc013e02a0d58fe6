//! Rows so long that their work is spread over the device. Each test checks in the report that it was.

use approx::assert_relative_eq;

use super::catalogue::{identity, matrix, noise, random};
use super::check::{Testable, map};
use super::gram::join;
use super::masks::{SENSES, assert_masked, exact, upload};
use super::pruning::is_windowed;
use crate::reference::{self, Sieve};
use crate::{
    Context, Csr, Dense, Format, GramKernel, GramMethod, Method, Report, ScalarKind, Semiring,
};

const PLUS_TIMES: &Semiring = &Semiring::PLUS_TIMES;

fn has_run(report: &Report, kernel: &str) -> bool {
    report.kernels().iter().any(|ran| ran.name().split('/').next() == Some(kernel))
}

#[track_caller]
fn assert_ran(report: &Report, kernels: &[&str]) {
    let missing = Vec::from_iter(kernels.iter().filter(|kernel| !has_run(report, kernel)));
    assert!(missing.is_empty(), "{missing:?} did not run");
}

fn spread_dots(report: &Report) -> u64 {
    report.buckets().find(|bucket| bucket.0 == "spread").map_or(0, |bucket| bucket.1)
}

/// Rows of these lengths, whose columns interleave and meet about half the time.
fn rows_of(seed: u64, cols: u32, lengths: &[u32]) -> Csr<f64> {
    matrix(lengths.len() as u32, cols, |row| {
        let length = lengths[row as usize];
        let gap = cols / length.max(1);
        let draw = move |place: u32| noise(seed << 48 | u64::from(row) << 32 | u64::from(place));
        (0..length).map(move |place| place * gap + draw(place) as u32 % gap.min(2))
    })
}

fn full(rows: u32, cols: u32) -> Csr<f64> {
    matrix(rows, cols, |_| 0..cols)
}

/// A·Bᵀ has dots that are merged, searched from either side and left to teams, and one with no match.
fn sparse_operands(gpu: &Context) -> [Csr<f64>; 3] {
    let spread = gpu.tuned().spread;
    let (least, long) = (spread.length, 2 * spread.skew * (spread.length + 1));
    let lengths = [least + 1, 0, long, least, 3, 2 * least];
    let [a, b] = [(1, 0), (2, 1)].map(|(seed, parity)| {
        let drawn = rows_of(seed, 2 * long, &lengths);
        matrix(7, 2 * long, |row| match row {
            6 => Vec::from_iter((0..=least).map(|place| 2 * place + parity)),
            _ => drawn.entries(row as usize).0.to_vec(),
        })
    });
    [a, b, full(7, 7)]
}

fn assert_sparse_dots<T: Testable>(gpu: &Context, method: Method, semiring: &Semiring) {
    let operands = sparse_operands(gpu);
    let formats = [Format::Sparse, Format::Hypersparse, Format::Hypersparse];
    let report =
        assert_masked::<T>(gpu, operands.each_ref(), formats, (SENSES[0], method), semiring);
    assert_eq!(spread_dots(&report), 16);
    assert_ran(&report, &["dot_tile", "dot_mixed", "dot_search"]);
}

pub fn long_masked_dots_are_spread_in_every_format(gpu: &Context) {
    assert_sparse_dots::<f32>(gpu, Method::Auto, PLUS_TIMES);
    assert_sparse_dots::<f32>(gpu, Method::BucketedDot, PLUS_TIMES);
    let least = gpu.tuned().spread.gather_length;
    let (gappy, dense) =
        (rows_of(3, 4 * least, &[least + 1, least, 0, 2 * least]), full(4, 4 * least));
    for (a, b, count) in [
        ((&gappy, Format::Sparse), (&dense, Format::Full), 8),
        ((&gappy, Format::Bitmap), (&gappy, Format::Sparse), 8),
        ((&dense, Format::Full), (&gappy, Format::Bitmap), 16),
        ((&dense, Format::Full), (&dense, Format::Full), 16),
    ] {
        let (operands, formats) = ([a.0, b.0, &full(4, 4)], [a.1, b.1, Format::Sparse]);
        let report =
            assert_masked::<f32>(gpu, operands, formats, (SENSES[0], Method::Auto), PLUS_TIMES);
        assert_eq!(spread_dots(&report), count, "{formats:?}");
    }
}

pub fn spread_dots_take_any_scalar_and_semiring(gpu: &Context) {
    assert_sparse_dots::<i32>(gpu, Method::Auto, &"min-first".parse().unwrap());
    if gpu.device_info().has_f64() {
        assert_sparse_dots::<f64>(gpu, Method::Auto, &Semiring::MIN_PLUS);
    }
    let semiring = Semiring::custom("min(a, b)", "inf", "a - 2 * b").unwrap();
    let [x, y, _] = sparse_operands(gpu).map(|side| exact::<f32>(&side));
    let [left, right] = [&x, &y].map(|host| gpu.upload(host).unwrap());
    let (k, report) = left.gram(&right).semiring(semiring.clone()).reported().wait().unwrap();
    let expected = reference::gram(&x, &y, GramKernel::Linear, &semiring).unwrap();
    assert_eq!(k.download().wait().unwrap(), expected);
    assert_ran(&report, &["gram_store_dots"]);
}

pub fn spread_dots_are_refilled_and_fit_a_cap(gpu: &Context) {
    let [a, b, m] = sparse_operands(gpu);
    let (m, other) = (exact::<f32>(&m), exact::<f32>(&b));
    let (mask, right) = (upload(gpu, &m, Format::Hypersparse), gpu.upload(&other).unwrap());
    let [first, second] = [1.0, -2.0].map(|scale| {
        let (a, b) = (exact::<f32>(&map(&a, |value| scale * value)), reference::transpose(&other));
        let expected =
            reference::matmul_sieved(&a, &b.unwrap(), PLUS_TIMES, &Sieve::default().mask(&m));
        (gpu.upload(&a).unwrap(), expected.unwrap())
    });
    let product = || first.0.matmul(right.t()).mask(&mask);
    let (plan, mut c) = product().plan().wait().unwrap();
    assert!(c.download().wait().unwrap() == first.1);
    let step = plan.refill(&second.0, &right, &mut c).wait().unwrap();
    gpu.run([&step, &step]).wait().unwrap();
    assert!(c.download().wait().unwrap() == second.1);

    let cap = product().reported().wait().unwrap().1.scratch_bytes() * 2 / 3;
    let (c, report) = product().memory(cap).reported().wait().unwrap();
    assert!(c.download().wait().unwrap() == first.1 && spread_dots(&report) == 16);
}

/// A lane that adds the ones to its first product, 2²⁶, loses all of them.
pub fn spread_dots_keep_their_small_terms_and_their_bits(gpu: &Context) {
    let length = 100 * gpu.tuned().spread.length;
    let values = (0..length).map(|column| (0, column, if column == 0 { 8192f32 } else { 1.0 }));
    let x = Csr::from_triplets(1, length as usize, values).unwrap();
    let mask = upload(gpu, &exact::<f32>(&full(1, 1)), Format::Hypersparse);
    for format in [Format::Sparse, Format::Full] {
        let x = upload(gpu, &x, format);
        let dot = || x.matmul(x.t()).mask(&mask).wait().unwrap().download().wait().unwrap();
        let first = dot();
        assert_relative_eq!(
            first.values()[0],
            8192f32.powi(2) + length as f32,
            max_relative = 1e-6
        );
        assert!(dot() == first);
    }
}

/// Checks X·Xᵀ of one matrix and of two copies, whole and in panels, and returns the first's report.
#[track_caller]
fn assert_gram<T: Testable>(
    gpu: &Context,
    x: &Csr<T>,
    kernel: GramKernel,
    method: GramMethod,
) -> Report {
    let expected = reference::gram(x, x, kernel, PLUS_TIMES).unwrap();
    let [one, copy] = [x, x].map(|host| gpu.upload(host).unwrap());
    let gram = |y| one.gram(y).kernel(kernel).method(method);
    let (whole, report) = gram(&one).reported().wait().unwrap();
    let whole = whole.download().wait().unwrap();
    assert_eq!(whole, join(gram(&one)).0, "the bits changed");
    let capped = join(gram(&one).memory(report.scratch_bytes() * 3 / 4)).0;
    let tolerance = if kernel == GramKernel::Linear { 0.0 } else { 32.0 * T::EPSILON };
    for k in [whole, capped, join(gram(&copy)).0] {
        for (cell, (found, expected)) in k.values().iter().zip(expected.values()).enumerate() {
            let (found, expected) = (found.real(), expected.real());
            assert!(
                (found - expected).abs() <= tolerance,
                "{kernel:?}: cell {cell} is {found}, not {expected}"
            );
        }
    }
    report
}

pub fn gram_cells_of_long_rows_are_spread(gpu: &Context) {
    let spread = gpu.tuned().spread;
    let long = spread.most_length.max(spread.repair_steps) + 1;
    let few = exact::<f32>(&rows_of(1, 2 * long, &[long, 0, 40, long - 7, 2]));
    let rbf = GramKernel::Rbf { gamma: 1.0 / f64::from(long) };
    for kernel in [GramKernel::Linear, GramKernel::Cosine, rbf] {
        let report = assert_gram(gpu, &few, kernel, GramMethod::Auto);
        assert_ran(&report, &["dot_tile", "dot_search", "gram_norm_tiles"]);
        assert!(!has_run(&report, "gram_banded"));
        assert_eq!(has_run(&report, "gram_repair_tile"), kernel == rbf);
    }
    // Among many short rows, only the long ones go by dots.
    let short = random(2, 60, 2 * long, |row| row % 9 * 4);
    let among = matrix(60, 2 * long, |row| match row {
        7 | 50 => few.entries(row as usize % 2 * 3).0.to_vec(),
        _ => short.entries(row as usize).0.to_vec(),
    });
    for kernel in [GramKernel::Linear, rbf] {
        let report = assert_gram(gpu, &exact::<f32>(&among), kernel, GramMethod::Auto);
        assert_ran(&report, &["gram_banded", "dot_tile", "dot_search"]);
    }
    // The same holds where a cap leaves no room for the bands.
    let among = exact::<f32>(&among);
    let x = gpu.upload(&among).unwrap();
    let (k, report) = x.gram(&x).memory(16 * among.nnz() as u64).reported().wait().unwrap();
    let expected = reference::gram(&among, &among, GramKernel::Linear, PLUS_TIMES).unwrap();
    assert!(k.download().wait().unwrap() == expected);
    assert_ran(&report, &["gram_search", "dot_tile"]);
}

/// The rows are too large for their sums to be trusted, so every cell of theirs is repaired.
pub fn repairs_of_long_rows_are_spread(gpu: &Context) {
    let steps = gpu.tuned().spread.repair_steps;
    let x = rows_of(1, 4 * steps, &[steps + 1, 0, 9, steps / 2, steps / 2 + 1]);
    let vast = map(&x, |value| (value * 1e25) as f32);
    for method in [GramMethod::Auto, GramMethod::TeamSearch] {
        let report = assert_gram(gpu, &vast, GramKernel::Cosine, method);
        assert_ran(&report, &["gram_repair", "gram_repair_tile"]);
    }
    if gpu.device_info().has_f64() {
        let rbf = GramKernel::Rbf { gamma: 1e-300 / f64::from(steps) };
        let report = assert_gram(gpu, &map(&x, |value| value * 1e150), rbf, GramMethod::Auto);
        assert_ran(&report, &["gram_repair_tile"]);
    }
}

/// Checks the best k of rows that are long, short and just long enough, with many ties and with few.
fn assert_best<T: Testable>(gpu: &Context, semiring: &Semiring) {
    let least = gpu.tuned().spread.tiled_length();
    let drawn = rows_of(1, 4 * least, &[5, least + 1, 2 * least, 0, least, 3, least + 9]);
    let one = T::of(1.0);
    let a = map(&identity(7), |_| one);
    for b in [exact::<T>(&drawn), map(&drawn, |value| T::of(1e6 * value))] {
        let [left, right] = [&a, &b].map(|host| gpu.upload(host).unwrap());
        for k in [1, 10, least as usize, least as usize + 9] {
            let product = left.matmul(&right).semiring(semiring.clone()).top_k(k);
            let (c, report) = product.reported().wait().unwrap();
            let expected = reference::matmul_sieved(&a, &b, semiring, &Sieve::default().top_k(k));
            assert!(
                c.download().wait().unwrap() == expected.unwrap(),
                "{}, {semiring}, {k}",
                T::KIND
            );
            assert_ran(&report, &["sieve_keep_tiles"]);
        }
    }
}

pub fn the_best_entries_of_long_rows_are_chosen_in_tiles(gpu: &Context) {
    assert_best::<f32>(gpu, PLUS_TIMES);
    assert_best::<f32>(gpu, &Semiring::MIN_PLUS);
}

pub fn the_best_entries_of_long_rows_take_any_scalar(gpu: &Context) {
    assert_best::<i32>(gpu, PLUS_TIMES);
    assert_best::<u32>(gpu, PLUS_TIMES);
    if gpu.device_info().has_scalar(ScalarKind::I64) {
        assert_best::<i64>(gpu, PLUS_TIMES);
    }
    if gpu.device_info().has_f64() {
        assert_best::<f64>(gpu, &Semiring::MIN_PLUS);
    }
}

pub fn heavy_rows_are_not_pruned_in_bands(gpu: &Context) {
    let (pruning, inner) = (gpu.tuned().pruning, 50);
    let a = exact::<f32>(&full(pruning.least_rows, inner));
    let most = gpu.tuned().spread.row_products / inner;
    for cols in [most, most + 1] {
        let b = exact::<f32>(&full(inner, cols));
        let [left, right] = [&a, &b].map(|host| gpu.upload(host).unwrap());
        let (c, report) = left.matmul(&right).top_k(3).reported().wait().unwrap();
        let expected = reference::matmul_sieved(&a, &b, PLUS_TIMES, &Sieve::default().top_k(3));
        assert!(c.download().wait().unwrap() == expected.unwrap());
        assert_eq!(is_windowed(&report), cols == most);
    }
}

/// One far column makes the pieces of the second row so wide that the first of them has all the rest.
pub fn heavy_rows_that_may_crowd_into_one_piece_are_factored(gpu: &Context) {
    let (inner, cols) = (100, 1 << 30);
    let a = exact::<f32>(&matrix(3, inner, |row| 0..[5, inner, 30][row as usize]));
    let most = gpu.tuned().spread.row_products / inner;
    for length in [most, most + 1] {
        let b = exact::<f32>(&matrix(inner, cols, |_| (1..length).chain([cols - 1])));
        let [left, right] = [&a, &b].map(|host| gpu.upload(host).unwrap());
        let (c, report) = left.matmul(&right).reported().wait().unwrap();
        assert!(c.download().wait().unwrap() == reference::matmul(&a, &b, PLUS_TIMES).unwrap());
        assert_eq!(report.products(), Some(u64::from(length) * u64::from(inner + 35)));
        let is_factored = report.kernels().iter().any(|kernel| kernel.name().starts_with("factor"));
        assert_eq!(is_factored, length > most);
    }
}

pub fn the_classic_methods_give_way_to_auto_on_rows_too_long_for_a_team(gpu: &Context) {
    let spread = gpu.tuned().spread;
    let ran = |report: &Report, start| {
        report.kernels().iter().any(|kernel| kernel.name().starts_with(start))
    };
    for excess in [0, 1] {
        let a = exact::<f32>(&full(1, 1));
        let b = exact::<f32>(&full(1, spread.merge_entries + excess));
        let [left, right] = [&a, &b].map(|host| gpu.upload(host).unwrap());
        let (c, report) = left.matmul(&right).method(Method::RowMerge).reported().wait().unwrap();
        assert!(c.download().wait().unwrap() == reference::matmul(&a, &b, PLUS_TIMES).unwrap());
        assert_eq!(ran(&report, "merge_"), excess == 0, "{report:?}");

        let y = exact::<f32>(&full(1, spread.most_length + excess));
        let x = exact::<f32>(&matrix(2, y.cols() as u32, |row| [row, 2000]));
        let [left, right] = [&x, &y].map(|host| gpu.upload(host).unwrap());
        let (k, report) =
            left.gram(&right).method(GramMethod::PairMerge).reported().wait().unwrap();
        let expected = reference::gram(&x, &y, GramKernel::Linear, PLUS_TIMES).unwrap();
        assert!(k.download().wait().unwrap() == expected);
        assert_eq!(ran(&report, "gram_merge"), excess == 0, "{report:?}");
    }
}

/// The tasks of these rows, at 16 bytes each, do not fit one binding.
pub fn a_long_row_among_very_many_is_cut_for_a_dense_product(gpu: &Context) {
    let (rows, cols) =
        (gpu.device_info().max_binding_bytes() as u32 / 12, 4 * gpu.tuned().spread.length);
    let length = |row| if row % 9000 == 7 { cols } else { row % 2 };
    let a = exact::<f32>(&matrix(rows, cols, |row| 0..length(row)));
    let x = Dense::new(cols as usize, 1, exact::<f32>(&full(cols, 1)).into_parts().2).unwrap();
    let (left, right) = (gpu.upload(&a).unwrap(), gpu.upload_dense(&x).unwrap());
    let (y, report) = left.matmul_dense(&right).reported().wait().unwrap();
    assert!(y.download().wait().unwrap() == reference::matmul_dense(&a, &x, PLUS_TIMES).unwrap());
    assert_ran(&report, &["spmm_listed", "spmm_carry"]);
}
