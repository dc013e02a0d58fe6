//! Parity on NVIDIA hardware: WGSL and CUDA each against the reference, and against each other.

#[cfg(feature = "cuda")]
mod driver;
mod stock;

use super::cases::{assert_diagonal_product, assert_gram_of_ones, assert_large_grids, ones};
use super::catalogue::{self, Case};
use super::check::{METHODS, Testable, map, multiply};
use super::contexts::{LOWERED, LOWERED_CUDA, STOCK, STOCK_CUDA, STOCK_PORTABLE};
use super::products::{assert_core_cases, stock_limits_match_the_reference};
use super::shared_data::assert_real_matrices;
use super::triangles::{self, assert_real_triangles};
use crate::num_complex::{Complex32, Complex64};
use crate::tests::shared_data::assert_complex_square;
use crate::{Context, Method, Semiring, io};

/// The stock contexts, once it is certain that they are on one card.
fn both() -> [&'static Context; 2] {
    assert_eq!(STOCK.device_info().name(), STOCK_CUDA.device_info().name());
    assert_eq!(STOCK.device_info().subgroup_width(), Some(32..=32));
    [&STOCK, &STOCK_CUDA]
}

fn all() -> [&'static Context; 3] {
    [both()[0], both()[1], &STOCK_PORTABLE]
}

crate::tests::suite!(cuda, &crate::tests::contexts::LOWERED_CUDA, #[ignore = "needs an NVIDIA GPU"]);

/// Few enough launches for compute-sanitizer's racecheck.
#[test]
#[ignore = "needs an NVIDIA GPU"]
fn small_cases_reach_every_cuda_kernel() {
    assert_core_cases::<f32>(&LOWERED_CUDA, &Semiring::PLUS_TIMES);
    let a = map(&catalogue::random(1, 40, 100, |_| 30), f32::of);
    let transposed = LOWERED_CUDA.upload(&a).unwrap().transpose().wait().unwrap();
    assert_eq!(transposed.download().wait().unwrap(), crate::reference::transpose(&a).unwrap());
}

#[test]
#[ignore = "needs an NVIDIA GPU"]
fn the_stock_cuda_kernels_match_the_reference() {
    stock_limits_match_the_reference::<f32>(&STOCK_CUDA);
}

#[test]
#[ignore = "needs an NVIDIA GPU"]
fn wgsl_and_cuda_agree_exactly_on_integers() {
    for (contexts, scale) in [(both(), 12), ([&LOWERED, &LOWERED_CUDA], 1)] {
        for Case { name, a, b } in catalogue::all(&contexts[0].device().tuning, scale) {
            let (a, b) = (map(&a, i32::of), map(&b, i32::of));
            for method in METHODS {
                let [wgsl, cuda] =
                    contexts.map(|gpu| multiply(gpu, &a, &b, &Semiring::PLUS_TIMES, method).0);
                assert!(wgsl == cuda, "{name}, {method}");
            }
        }
    }
}

#[test]
#[ignore = "needs an NVIDIA GPU"]
fn the_stock_kernels_match_the_reference_in_f64() {
    both().into_iter().for_each(stock_limits_match_the_reference::<f64>);
}

#[test]
#[ignore = "needs an NVIDIA GPU"]
fn every_semiring_matches_the_reference_in_cuda() {
    super::semirings::every_semiring_matches_the_reference(&LOWERED_CUDA);
}

#[test]
#[ignore = "needs an NVIDIA GPU and WGSPARSE_DATA"]
fn every_real_matrix_gives_the_expected_counts_and_values() {
    let mut runs: Vec<_> =
        both().into_iter().flat_map(|gpu| METHODS.map(|method| (gpu, method))).collect();
    runs.push((&STOCK_PORTABLE, Method::Auto));
    assert_eq!(assert_real_matrices::<f32>(&runs, u64::MAX), 22);
}

#[test]
#[ignore = "needs an NVIDIA GPU and WGSPARSE_DATA"]
fn every_real_graph_has_the_expected_triangles() {
    let contexts = both().into_iter().chain([&*STOCK_PORTABLE]);
    let runs: Vec<_> =
        contexts.flat_map(|gpu| triangles::METHODS.map(|method| (gpu, method))).collect();
    assert_eq!(assert_real_triangles(&runs, u64::MAX), 19);
}

#[test]
#[ignore = "needs an NVIDIA GPU"]
fn a_hundred_runs_give_the_same_bits() {
    let a = map(&io::generate::<f32>("gen:rmat:11:16").unwrap(), |value| (value - 1.0) * 1e4);
    for gpu in both() {
        let bits =
            || map(&multiply(gpu, &a, &a, &Semiring::PLUS_TIMES, Method::Auto).0, f32::to_bits);
        let first = bits();
        assert!((0..100).all(|_| bits() == first));
    }
}

#[test]
#[ignore = "needs an NVIDIA GPU"]
fn totals_and_grids_past_32_and_16_bits_are_right() {
    for gpu in all() {
        assert_gram_of_ones(gpu, 256, 64, 1 << 20);
        assert_gram_of_ones(gpu, 4096, 1024, 128 << 20);
        METHODS.into_iter().for_each(|method| assert_large_grids(gpu, method));
    }
    for gpu in both() {
        METHODS.into_iter().for_each(|method| assert_diagonal_product(gpu, 16_776_961, method));
        for (size, entries) in [(46_341, 2_147_488_281), (65_537, 4_295_098_369)] {
            let [column, row] =
                [ones(size, 1), ones(1, size)].map(|matrix| gpu.upload(&matrix).unwrap());
            let mut panels = column.matmul(&row).memory(1 << 30).panels().wait().unwrap();
            let (mut total, mut last) = (0, None);
            while let Some(panel) = panels.next_panel().wait().unwrap() {
                total += panel.nnz() as u64;
                last = Some(panel);
            }
            assert_eq!((panels.nnz(), total), (entries, entries));
            let last = last.unwrap().download().wait().unwrap();
            assert!(last == ones(last.rows() as u32, size));
        }
    }
}

#[test]
#[ignore = "needs an NVIDIA GPU"]
fn cuda_refuses_wgpu_buffers_and_encoders() {
    super::embedding::assert_refuses_wgpu(&STOCK_CUDA);
}

#[test]
#[ignore = "needs an NVIDIA GPU"]
fn the_stock_kernels_match_the_reference_in_c128() {
    both().into_iter().for_each(stock_limits_match_the_reference::<Complex64>);
}

#[test]
#[ignore = "needs an NVIDIA GPU and WGSPARSE_DATA"]
fn a_hermitian_matrix_squares_as_a_plain_product_does() {
    for gpu in both() {
        assert_complex_square::<Complex64>(gpu);
        assert_complex_square::<Complex32>(gpu);
    }
}
