//! Masked products.

use std::collections::BTreeSet;

use super::catalogue::{matrix, noise, random};
use super::check::{Testable, map};
use super::formats::{formats_of, vast};
use crate::reference::{self, Sieve};
use crate::{
    Context, Csr, Error, Format, Hypersparse, Mask, Matrix, Method, Report, Scalar, Semiring,
};

/// Small multiples of a quarter, zeros and ties among them, so that sums are exact in any order.
pub fn exact<T: Testable>(matrix: &Csr<f64>) -> Csr<T> {
    map(matrix, |value| T::of((value * 2.0).round() / 4.0))
}

pub fn upload<T: Scalar>(gpu: &Context, matrix: &Csr<T>, format: Format) -> Matrix<T> {
    gpu.upload(matrix).unwrap().to_format(format).wait().unwrap()
}

/// By value or not, and complemented or not.
pub type Sense = (bool, bool);
pub const SENSES: [Sense; 4] = [(false, false), (true, false), (false, true), (true, true)];

pub fn masks<'a, T: Scalar>(
    host: &'a Csr<f32>,
    device: &'a Matrix<f32>,
    sense: Sense,
) -> (Sieve<'a, T>, Mask<'a>) {
    let mut both = (Sieve::default().mask(host), Mask::from(device));
    if sense.0 {
        both = (both.0.by_value(), both.1.by_value());
    }
    if sense.1 { (both.0.complement(), both.1.complement()) } else { both }
}

/// Checks C⟨M⟩ = A·Bᵀ, given B and given Bᵀ, and returns the first's report.
#[track_caller]
pub fn assert_masked<T: Testable>(
    gpu: &Context,
    [a, b, m]: [&Csr<f64>; 3],
    formats: [Format; 3],
    (sense, method): (Sense, Method),
    semiring: &Semiring,
) -> Report {
    let (a, b, m) = (exact::<T>(a), exact::<T>(b), exact::<f32>(m));
    let transposed = reference::transpose(&b).unwrap();
    let (left, resident_mask) = (upload(gpu, &a, formats[0]), upload(gpu, &m, formats[2]));
    let rights = [&b, &transposed].map(|right| upload(gpu, right, formats[1]));
    let (sieve, mask) = masks(&m, &resident_mask, sense);
    let expected = reference::matmul_sieved(&a, &transposed, semiring, &sieve).unwrap();
    let [report, _] = [rights[0].t(), (&rights[1]).into()].map(|right| {
        let product = left.matmul(right).mask(mask).method(method).semiring(semiring.clone());
        let (c, report) = product.reported().wait().unwrap();
        assert!(
            c.download().wait().unwrap() == expected,
            "{formats:?}, {sense:?}, {method}, {semiring}"
        );
        report
    });
    if report.buckets().len() > 0 {
        assert_eq!(report.buckets().map(|bucket| bucket.1).sum::<u64>(), m.nnz() as u64);
        let (a, b) = (map(&a, |_| 1u32), map(&transposed, |_| 1));
        let counts = reference::matmul_sieved(
            &a,
            &b,
            &Semiring::PLUS_PAIR,
            &masks(&m, &resident_mask, sense).0,
        );
        assert_eq!(
            report.products().unwrap(),
            counts.unwrap().values().iter().map(|&count| u64::from(count)).sum::<u64>()
        );
    }
    report
}

/// Rows of every length up to `scale` times the lowered thresholds and far beyond, and a mask with
/// long rows, short ones and empty ones.
pub fn varied(scale: u32) -> [Csr<f64>; 3] {
    let length = |row: u32| match row % 4 {
        0 => row / 4 % 14,
        1 => row * scale,
        2 => 1 + noise(row.into()) as u32 % (40 * scale),
        _ => 1 + row / 4 % 3,
    };
    let side = |seed| {
        let drawn = random(seed, 160, 300 * scale, |row| 2 * length(row));
        matrix(160, 300 * scale, |row| {
            drawn
                .entries(row as usize)
                .0
                .iter()
                .copied()
                .take(length(row) as usize)
                .collect::<Vec<_>>()
        })
    };
    [side(1), side(2), random(3, 160, 160, |row| [150, 0, 12, 60, 5][row as usize % 5])]
}

pub fn assert_every_bucket<T: Testable>(gpu: &Context, scale: u32, semiring: &Semiring) {
    let operands = varied(scale);
    let mut reached = BTreeSet::new();
    for method in [Method::BucketedDot, Method::Auto] {
        // Only a hypersparse mask is sure to go by dots.
        let formats = [Format::Sparse, Format::Sparse, Format::Hypersparse];
        let report =
            assert_masked::<T>(gpu, operands.each_ref(), formats, (SENSES[0], method), semiring);
        reached.extend(report.buckets().map(|bucket| bucket.0.to_owned()));
    }
    let buckets = ["merge-path", "probe", "skewed", "skewed-short", "tiny-tiny", "zombie"];
    assert_eq!(Vec::from_iter(reached), if gpu.is_host() { &[][..] } else { &buckets });
}

pub fn masked_products_reach_every_bucket(gpu: &Context) {
    assert_every_bucket::<f32>(gpu, 1, &Semiring::PLUS_TIMES);
    let (operands, sparse) = (varied(1), [Format::Sparse; 3]);
    for (sense, method) in
        [(1, Method::BucketedDot), (0, Method::Auto), (3, Method::Auto), (1, Method::RowMerge)]
    {
        assert_masked::<f32>(
            gpu,
            operands.each_ref(),
            sparse,
            (SENSES[sense], method),
            &Semiring::PLUS_TIMES,
        );
    }
    // Under a dense mask, short rows that seldom meet go by rows; under a thin one, by dots.
    let side = random(4, 100, 3000, |_| 3);
    for (length, by_dots) in [(400, false), (1, true)] {
        let operands = [&side, &side, &random(5, 100, 100, |_| length)];
        let report = assert_masked::<f32>(
            gpu,
            operands,
            sparse,
            (SENSES[0], Method::Auto),
            &Semiring::PLUS_TIMES,
        );
        assert_eq!(report.buckets().len() > 0, by_dots);
    }
}

pub fn masks_and_operands_take_every_format(gpu: &Context) {
    let gappy = |seed, rows| random(seed, rows, 24, |row| [0, 3, 40][row as usize % 3]);
    let m = random(6, 30, 21, |row| row % 4 * 9);
    let mut reached = BTreeSet::new();
    let mut check = |operands: [&Csr<f64>; 3], formats, sense, method| {
        let report = assert_masked::<f32>(
            gpu,
            operands,
            formats,
            (SENSES[sense], method),
            &Semiring::PLUS_TIMES,
        );
        reached.extend(report.buckets().map(|bucket| bucket.0.to_owned()));
    };
    let sides = |seed, rows| {
        let formats =
            formats_of(&gappy(seed, rows)).iter().map(move |&format| (gappy(seed, rows), format));
        formats.chain([(matrix(rows, 24, |_| 0..24), Format::Full)])
    };
    for (turn, ((a, left), (b, right))) in
        sides(1, 30).flat_map(|a| sides(2, 21).map(move |b| (a.clone(), b))).enumerate()
    {
        check(
            [&a, &b, &m],
            [left, right, formats_of(&m)[turn % 2]],
            turn / 2 % 2,
            Method::BucketedDot,
        );
        check([&a, &b, &m], [left, right, formats_of(&m)[turn % 3]], 2 + turn % 2, Method::Auto);
    }
    for (inner, sense) in [(0, 0), (1, 1), (7, 0), (64, 0), (300, 1)] {
        let [a, b] = [30, 21].map(|rows| matrix(rows, inner, |_| 0..inner));
        check([&a, &b, &m], [Format::Full, Format::Full, Format::Sparse], sense, Method::Auto);
    }
    for name in [
        "dense-dense",
        "sparse-dense-short",
        "sparse-dense-long",
        "dense-sparse-short",
        "dense-sparse-long",
    ] {
        assert!(reached.contains(name) || gpu.is_host(), "{name}");
    }
    for (rows, cols) in [(0, 4), (4, 0), (4, 4)] {
        let [a, b, m] =
            [(rows, 3), (cols, 3), (rows, cols)].map(|(rows, cols)| matrix(rows, cols, |_| []));
        for (sense, method) in [(0, Method::BucketedDot), (1, Method::RowMerge), (2, Method::Auto)]
        {
            assert_masked::<f32>(
                gpu,
                [&a, &b, &m],
                [Format::Sparse; 3],
                (SENSES[sense], method),
                &Semiring::PLUS_TIMES,
            );
        }
    }
}

pub fn masks_take_any_scalar_and_semiring(gpu: &Context) {
    assert_every_bucket::<u32>(gpu, 1, &Semiring::PLUS_PAIR);
    assert_every_bucket::<i32>(gpu, 1, &"min-first".parse().unwrap());
    if gpu.device_info().has_f64() {
        assert_every_bucket::<f64>(gpu, 1, &Semiring::MIN_PLUS);
    }
    let [a, b] = [30, 21].map(|rows| matrix(rows, 8, |_| 0..8));
    let formats = [Format::Full, Format::Full, Format::Sparse];
    assert_masked::<bool>(
        gpu,
        [&a, &b, &random(6, 30, 21, |_| 9)],
        formats,
        (SENSES[0], Method::Auto),
        &Semiring::OR_AND,
    );
}

pub fn masks_give_the_worked_answers(gpu: &Context) {
    let [identity, b, m, wide] = ["1 .; . 1", "1 2; 3 4", "0 .; . .", "1 1 1; 1 1 1"]
        .map(|picture| gpu.upload(&Csr::<f32>::from_picture(picture)).unwrap());
    let mask = Mask::from(&m);
    for (mask, answer) in [
        (mask.complement(), ". 2; 3 4"),
        (mask, "1 .; . ."),
        (mask.by_value(), ". .; . ."),
        (mask.by_value().complement(), "1 2; 3 4"),
    ] {
        let c = identity.matmul(&b).mask(mask).wait().unwrap();
        assert_eq!(c.download().wait().unwrap(), Csr::from_picture(answer));
    }
    let error = b.matmul(&wide).mask(&m).wait().unwrap_err();
    assert_eq!(error.to_string(), "the mask is 2×2, but must be 2×3");
    for product in [b.matmul(&b), b.matmul(&b).mask(mask.complement())] {
        assert!(matches!(
            product.method(Method::BucketedDot).wait(),
            Err(Error::InvalidArgument(_))
        ));
    }
}

/// Renumbering the vertices in order changes no product, so a small matrix gives the answer.
pub fn vast_operands_and_masks_cost_only_their_entries(gpu: &Context) {
    let size = 1 << 31;
    let vertices: BTreeSet<u32> = vast().iter().flat_map(|entry| [entry.0, entry.1]).collect();
    let vertices: Vec<u32> = vertices.into_iter().collect();
    let rank = |vertex| vertices.binary_search(&vertex).unwrap() as u32;
    let small = vast().into_iter().map(|(row, column, value)| (rank(row), rank(column), value));
    let small = Csr::from_triplets(vertices.len(), vertices.len(), small).unwrap();
    let a =
        gpu.upload_hypersparse(&Hypersparse::from_triplets(size, size, vast()).unwrap()).unwrap();
    let mask = Mask::from(&a);
    let sieve = || Sieve::default().mask(&small);
    for (product, sieve) in [
        (a.matmul(&a), Sieve::default()),
        (a.matmul(&a).mask(mask), sieve()),
        (a.matmul(&a).mask(mask).method(Method::RowMerge), sieve()),
        (
            a.matmul(&a).mask(mask.by_value()).no_diagonal().top_k(2),
            sieve().by_value().no_diagonal().top_k(2),
        ),
        (a.matmul(&a).mask(mask.complement()).no_diagonal(), sieve().complement().no_diagonal()),
    ] {
        let expected =
            reference::matmul_sieved(&small, &small, &Semiring::PLUS_TIMES, &sieve).unwrap();
        let expected = expected
            .triplets()
            .map(|(row, column, value)| (vertices[row as usize], vertices[column as usize], value));
        let expected = Hypersparse::from_triplets(size, size, expected).unwrap();
        let mut panels = product.memory(50_000).panels().wait().unwrap();
        let (mut first, mut found) = (0, Vec::new());
        while let Some(panel) = panels.next_panel().wait().unwrap() {
            let panel = panel.download_hypersparse().wait().unwrap();
            let entries = panel.stored_rows().triplets();
            found.extend(entries.map(|(row, column, value)| {
                (first + panel.row_numbers()[row as usize], column, value)
            }));
            first += panel.rows() as u32;
        }
        assert!(expected.nnz() > 100 && first as usize == size);
        assert!(Hypersparse::from_triplets(size, size, found).unwrap() == expected);
    }
    let on_host = Csr::from_triplets(1, size, [(0, vast()[1].0, 1.0)]).unwrap();
    let picked = gpu.matmul_from_host(&on_host, &a).wait().unwrap();
    assert_eq!(picked.nnz(), small.span(rank(vast()[1].0) as usize).len());
    let gram = a.matmul(a.t()).wait().unwrap();
    assert_eq!((gram.rows(), gram.format()), (size, Format::Hypersparse));
}
