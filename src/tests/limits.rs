//! Past a limit the refusal comes first, and below it costs follow the job. The lowered bindings of
//! 256 KiB are the check on memory.

use super::cases::{diagonal, ones};
use super::catalogue::{matrix, random};
use super::check::map;
use super::every::watched::watch;
use super::masks::exact;
use crate::{
    Context, Csr, Error, Format, GramKernel, Hypersparse, Method, Operator, Semiring, Triplets,
    reference,
};

pub fn a_vast_shape_costs_nothing(gpu: &Context) {
    let (cols, far) = (4_000_000_000, 3_999_999_999);
    let a =
        gpu.upload(&Csr::from_triplets(1, cols, [(0, 5, 2f32), (0, far, 3.0)]).unwrap()).unwrap();
    let outer = a.t().matmul(&a).wait().unwrap().download_hypersparse().wait().unwrap();
    let entries = [(5, 5, 4.0), (5, far, 6.0), (far, 5, 6.0), (far, far, 9.0)];
    assert_eq!(outer, Hypersparse::from_triplets(cols, cols, entries).unwrap());

    let no_rows = gpu.upload(&Csr::<f32>::from_triplets(0, cols, []).unwrap()).unwrap();
    let no_rows = no_rows.to_format(Format::Full).wait().unwrap();
    let no_rows = no_rows.to_format(Format::Sparse).wait().unwrap();
    let nothing = gpu.upload(&ones(0, 0)).unwrap();
    assert_eq!(no_rows.matmul(no_rows.t()).mask(&nothing).wait().unwrap().rows(), 0);

    // Too many rows for their offsets to fit, though there is a triplet for every few.
    let (rows, zeros) = (Vec::from_iter((0..7000).map(|row| 10 * row)), [0; 7000]);
    let triplets = Triplets::on_host(&rows, &zeros, &[1f32; 7000]);
    let tall = gpu.matrix_from_triplets(70_000, 1, triplets, Operator::Plus).wait().unwrap();
    assert_eq!(tall.download_hypersparse().wait().unwrap().row_numbers(), rows);
}

/// Bands over all of Y's columns would take 250 KB to build.
pub fn a_gram_matrix_of_few_rows_takes_little_scratch(gpu: &Context) {
    let y = exact::<f32>(&random(1, 960, 3000, |_| 2));
    let x = exact::<f32>(&random(2, 2, 3000, |_| 100));
    let [left, right] = [&x, &y].map(|host| gpu.upload(host).unwrap());
    let (k, report) = left.gram(&right).reported().wait().unwrap();
    let expected = reference::gram(&x, &y, GramKernel::Linear, &Semiring::PLUS_TIMES).unwrap();
    assert_eq!(k.download().wait().unwrap(), expected);
    assert!(report.kernels().iter().any(|kernel| kernel.name().starts_with("gram_banded")));
    assert!(report.scratch_bytes() < 50_000, "{} bytes", report.scratch_bytes());
}

pub fn a_row_that_cannot_fit_is_refused_before_any_panel(gpu: &Context) {
    let a = map(&matrix(50, 2, |row| [u32::from(row == 49)]), |_| 1f32);
    let b = map(&matrix(2, 9000, |row| 0..[1, 9000][row as usize]), |_| 1f32);
    let [a, b] = [a, b].map(|host| gpu.upload(&host).unwrap());
    let refusal = a.matmul(&b).memory(50_000).panels().wait().unwrap_err();
    assert!(matches!(refusal, Error::MemoryCap { needed: 72_000.., cap: 50_000 }), "{refusal}");
}

pub fn a_long_row_goes_unfactored_only_up_to_a_bound(gpu: &Context) {
    let product = |length, cap| {
        let [a, b] =
            [ones(1, length), diagonal(length, 1.0)].map(|host| gpu.upload(&host).unwrap());
        a.matmul(&b).memory(cap).wait()?.download().wait()
    };
    assert_eq!(product(2000, 20_000).unwrap(), ones(1, 2000));
    assert!(matches!(product(20_000, 200_000), Err(Error::MemoryCap { cap: 200_000, .. })));
    assert!(product(20_000, 1 << 20).unwrap() == ones(1, 20_000));
}

pub fn the_work_of_one_row_is_split_over_submits(gpu: &Context) {
    let (gpu, backend) = watch(gpu);
    let [a, b] = [ones(1, 140), ones(140, 450)].map(|host| gpu.upload(&host).unwrap());
    let small = gpu.upload(&ones(140, 45)).unwrap();
    let submits = |b| {
        let before = backend.submits();
        let c = a.matmul(b).method(Method::Auto).wait().unwrap().download().wait().unwrap();
        assert_eq!(c, map(&ones(1, c.cols() as u32), |_| 140.0));
        (backend.submits() - before) as u64
    };
    let more = 140 * 450 / gpu.device().tuning.submit_products;
    assert!(more >= 3 && submits(&b) >= submits(&small) + more);
}
