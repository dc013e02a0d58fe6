//! Top-k and thresholds. Values are exact, so results must equal the reference's.

use super::catalogue::{matrix, random};
use super::check::{Testable, join};
use super::masks::{SENSES, exact, masks};
use crate::reference::{self, Sieve};
use crate::{Context, Csr, Method, Report, Semiring};

#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    pub top_k: Option<usize>,
    pub threshold: Option<f64>,
    pub no_diagonal: bool,
    /// An index into [`SENSES`].
    pub mask: Option<usize>,
    pub method: Method,
    pub cap: Option<u64>,
}

pub fn top(k: usize) -> Options {
    Options { top_k: Some(k), ..Options::default() }
}

fn above(threshold: f64) -> Options {
    Options { threshold: Some(threshold), ..Options::default() }
}

/// Checks the pruned X·Xᵀ, and returns its report and its number of panels.
#[track_caller]
pub fn assert_pruned<T: Testable>(
    gpu: &Context,
    x: &Csr<f64>,
    options: Options,
    semiring: &Semiring,
) -> (Report, usize) {
    let (rows, x) = (x.rows() as u32, exact::<T>(x));
    let m = exact::<f32>(&random(9, rows, rows, |row| row % 3 * rows.min(300) / 4));
    let (resident, resident_mask) = (gpu.upload(&x).unwrap(), gpu.upload(&m).unwrap());
    let product = resident.matmul(resident.t()).semiring(semiring.clone()).method(options.method);
    let (mut product, mut sieve) =
        (product.memory(options.cap.unwrap_or(u64::MAX)), Sieve::default());
    if let Some(sense) = options.mask {
        let both = masks(&m, &resident_mask, SENSES[sense]);
        (product, sieve) = (product.mask(both.1), both.0);
    }
    if let Some(k) = options.top_k {
        (product, sieve) = (product.top_k(k), sieve.top_k(k));
    }
    if let Some(threshold) = options.threshold.map(T::of) {
        (product, sieve) = (product.threshold(threshold), sieve.threshold(threshold));
    }
    if options.no_diagonal {
        (product, sieve) = (product.no_diagonal(), sieve.no_diagonal());
    }
    let transposed = reference::transpose(&x).unwrap();
    let mut panels = product.panels().wait().unwrap();
    let (found, count) = join(&mut panels);
    assert!(
        found == reference::matmul_sieved(&x, &transposed, semiring, &sieve).unwrap(),
        "{options:?}, {semiring}"
    );
    if options.mask.is_none() {
        assert_eq!(
            panels.report().products().unwrap(),
            reference::count_products(&x, &transposed).unwrap()
        );
    }
    (panels.report(), count)
}

pub fn is_windowed(report: &Report) -> bool {
    report.kernels().iter().any(|kernel| kernel.name().starts_with("sieve_windowed"))
}

/// Operands whose product with their transpose has dense rows, and sparse ones.
fn dense_and_sparse() -> [Csr<f64>; 2] {
    [
        random(1, 310, 90, |row| [0, 1, 5, 9, 70][row as usize % 5]),
        random(2, 400, 900, |row| row % 9),
    ]
}

pub fn pruned_products_match_the_reference(gpu: &Context) {
    for (x, is_dense) in dense_and_sparse().iter().zip([true, false]) {
        for options in [
            top(0),
            top(1),
            Options { no_diagonal: true, ..top(7) },
            top(100),
            top(usize::MAX),
            above(0.5),
            above(-100.0),
            Options { top_k: Some(3), ..above(0.0) },
            Options { mask: Some(3), ..top(4) },
        ] {
            let (report, _) = assert_pruned::<f32>(gpu, x, options, &Semiring::PLUS_TIMES);
            assert_eq!(is_windowed(&report), is_dense && !gpu.is_host(), "{options:?}");
        }
        for options in [
            Options { mask: Some(0), method: Method::BucketedDot, no_diagonal: true, ..top(5) },
            Options { no_diagonal: true, ..Options::default() },
        ] {
            assert_pruned::<f32>(gpu, x, options, &Semiring::PLUS_TIMES);
        }
    }
    // The best entries fall to nine lanes of each 32, so their bound lets too many through at first.
    let value = |column: u32| (column % 97 + u32::from(column % 32 < 9) * 100) as f32;
    let row =
        Csr::from_triplets(1, 500, (0..500).map(|column| (0, column, value(column)))).unwrap();
    let (one, sieve) = (Csr::<f32>::from_picture("1"), Sieve::default().top_k(10));
    let found = gpu.upload(&one).unwrap().matmul(&gpu.upload(&row).unwrap()).top_k(10).wait();
    let expected = reference::matmul_sieved(&one, &row, &Semiring::PLUS_TIMES, &sieve).unwrap();
    assert!(found.unwrap().download().wait().unwrap() == expected);
    // Two rows are too few for bands, and these are long enough for a large workgroup.
    let [a, b] =
        [matrix(2, 1, |_| [0]), matrix(1, 3000, |_| 0..3000)].map(|matrix| exact::<f32>(&matrix));
    let found = gpu.upload(&a).unwrap().matmul(&gpu.upload(&b).unwrap()).top_k(700).wait().unwrap();
    let expected =
        reference::matmul_sieved(&a, &b, &Semiring::PLUS_TIMES, &Sieve::default().top_k(700));
    assert!(found.download().wait().unwrap() == expected.unwrap());
}

pub fn pruning_takes_any_scalar_and_semiring(gpu: &Context) {
    let [x, _] = dense_and_sparse();
    assert_pruned::<i32>(gpu, &x, Options { top_k: Some(6), ..above(-0.5) }, &Semiring::MIN_PLUS);
    assert_pruned::<bool>(gpu, &x, top(6), &Semiring::OR_AND);
    if gpu.device_info().has_scalar(crate::ScalarKind::I64) {
        assert_pruned::<i64>(gpu, &x, top(6), &Semiring::PLUS_TIMES);
    }
    if gpu.device_info().has_f64() {
        assert_pruned::<f64>(
            gpu,
            &x,
            Options { top_k: Some(6), ..above(0.3) },
            &Semiring::PLUS_TIMES,
        );
    }
}

pub fn pruning_keeps_zeros_and_drops_nan(gpu: &Context) {
    let b =
        gpu.upload(&Csr::<f32>::from_picture("NaN 1 -1 . inf -inf 1; . -1 . . . . -1")).unwrap();
    for rows in [1, 40] {
        let repeated = |picture: &str| Csr::<f32>::from_picture(&vec![picture; rows].join(";"));
        let a = gpu.upload(&repeated("1 1")).unwrap();
        for (product, answer) in [
            (a.matmul(&b).top_k(2), ". 0 . . inf . ."),
            (a.matmul(&b).top_k(6), ". 0 -1 . inf -inf 0"),
            (a.matmul(&b).threshold(0.0), ". 0 . . inf . 0"),
        ] {
            let (c, report) = product.reported().wait().unwrap();
            assert_eq!(c.download().wait().unwrap(), repeated(answer));
            assert_eq!(is_windowed(&report), rows > 1 && !gpu.is_host());
        }
    }
}

/// Ones times 1, 2, … `size`, whose whole product is far over the cap.
pub fn assert_pruned_in_time(gpu: &Context, size: u32, cap: u64, method: Method) {
    let ramp = Csr::from_triplets(
        1,
        size as usize,
        (0..size).map(|column| (0, column, column as f32 + 1.0)),
    )
    .unwrap();
    let [ones, ramp] =
        [super::cases::ones(size, 1), ramp].map(|matrix| gpu.upload(&matrix).unwrap());
    let c = ones
        .matmul(&ramp)
        .top_k(2)
        .memory(cap)
        .method(method)
        .wait()
        .unwrap()
        .download()
        .wait()
        .unwrap();
    assert!(c.columns() == [size - 2, size - 1].repeat(size as usize) && c.span(0).len() == 2);
}

pub fn sieved_products_come_in_panels(gpu: &Context) {
    [Method::Auto, Method::RowMerge]
        .into_iter()
        .for_each(|method| assert_pruned_in_time(gpu, 400, 100_000, method));
    // What `auto` chooses fits the cap: here neither a transpose, nor bands that leave no room.
    let ones = |rows, cols| gpu.upload(&super::cases::ones(rows, cols)).unwrap();
    let (a, b, thin) = (ones(90, 40), ones(40, 90), exact::<f32>(&matrix(90, 90, |row| [row])));
    let thin = gpu.upload(&thin).unwrap();
    assert_eq!(a.matmul(&b).top_k(5).memory(32_000).wait().unwrap().nnz(), 450);
    assert_eq!(a.matmul(&b).mask(&thin).memory(32_000).wait().unwrap().nnz(), 90);
    let x = random(1, 200, 40, |row| [0, 1, 5, 9, 12][row as usize % 5]);
    let capped = Options { cap: Some(60_000), ..Options::default() };
    for options in [
        Options { threshold: Some(-9.0), ..capped },
        Options { mask: Some(2), ..capped },
        Options { mask: Some(1), method: Method::BucketedDot, cap: Some(30_000), ..capped },
    ] {
        let (report, panels) = assert_pruned::<f32>(gpu, &x, options, &Semiring::PLUS_TIMES);
        assert!(panels > 1 && Some(report.scratch_bytes()) <= options.cap, "{options:?}");
    }
}

pub fn a_block_drops_the_diagonal_of_the_whole(gpu: &Context) {
    use crate::Hypersparse;
    // The second size has the host renumber, and words wrap.
    for (size, step) in [(9, 1), (u32::MAX - 1, 500_000_000)] {
        let places = || (0..81).map(move |cell| (cell / 9 * step, cell % 9 * step));
        let matrix = |places: &mut dyn Iterator<Item = (u32, u32)>| {
            let entries = places.map(|(row, column)| (row, column, 1));
            Hypersparse::<i32>::from_triplets(size as usize, size as usize, entries).unwrap()
        };
        let all = gpu.upload_hypersparse(&matrix(&mut places())).unwrap();
        let identity = matrix(&mut places().filter(|(row, column)| row == column));
        let identity = gpu.upload_hypersparse(&identity).unwrap();
        let step = i64::from(step);
        for offset in [0, 2 * step, -3 * step, 1, (1 << 32) - step, step - (1 << 32), i64::MIN] {
            let c = identity.matmul(&all).no_diagonal_at(offset).wait().unwrap();
            let mut left =
                places().filter(|&(row, column)| i64::from(column) - i64::from(row) != offset);
            assert_eq!(c.download_hypersparse().wait().unwrap(), matrix(&mut left), "{offset}");
        }
    }
}
