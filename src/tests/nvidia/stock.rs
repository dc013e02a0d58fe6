//! Operations under the limits that users get, where the kernels run unchecked.

use super::{all, both};
use crate::tests::catalogue::{matrix, random};
use crate::tests::check::map;
use crate::tests::masks::{SENSES, assert_every_bucket, assert_masked};
use crate::tests::pruning::{Options, assert_pruned, assert_pruned_in_time, is_windowed, top};
use crate::tests::{every, gram, spmm};
use crate::{Csr, Format, Matrix, Method, Semiring, io};

fn generate(name: &str) -> Csr<f64> {
    map(&io::generate::<f64>(name).unwrap(), |value| 4.0 * (value - 1.0))
}

#[test]
#[ignore = "needs an NVIDIA GPU"]
fn masked_products_match_the_reference() {
    let graph = generate("gen:rmat:13:32");
    for gpu in all() {
        assert_every_bucket::<f32>(gpu, 12, &Semiring::PLUS_TIMES);
        assert_every_bucket::<u32>(gpu, 12, &Semiring::PLUS_PAIR);
        for (sense, method) in [(0, Method::Auto), (1, Method::BucketedDot), (3, Method::Auto)] {
            let choice = (SENSES[sense], method);
            assert_masked::<f32>(
                gpu,
                [&graph; 3],
                [Format::Sparse; 3],
                choice,
                &Semiring::PLUS_TIMES,
            );
        }
        for inner in [3, 64, 200, 1001] {
            let (side, m) = (matrix(500, inner, |_| 0..inner), random(1, 500, 500, |row| row % 40));
            let (formats, choice) =
                ([Format::Full, Format::Full, Format::Sparse], (SENSES[0], Method::Auto));
            assert_masked::<f32>(gpu, [&side, &side, &m], formats, choice, &Semiring::PLUS_TIMES);
        }
    }
    both().into_iter().for_each(|gpu| assert_every_bucket::<f64>(gpu, 12, &Semiring::PLUS_TIMES));
}

#[test]
#[ignore = "needs an NVIDIA GPU"]
fn pruned_products_match_the_reference() {
    let inputs = [(generate("gen:docs:3000:2000:30"), true), (generate("gen:rmat:14:4"), false)];
    let above = Options { threshold: Some(0.5), no_diagonal: true, ..Options::default() };
    for gpu in all() {
        for (x, is_dense) in &inputs {
            for options in [top(10), top(700), above, Options { mask: Some(2), ..top(5) }] {
                let (report, _) = assert_pruned::<f32>(gpu, x, options, &Semiring::PLUS_TIMES);
                assert_eq!(is_windowed(&report), *is_dense);
            }
        }
        for method in [Method::Auto, Method::RowMerge] {
            assert_pruned_in_time(gpu, 20_000, 64 << 20, method);
        }
    }
    for gpu in both() {
        assert_pruned::<f64>(gpu, &inputs[0].0, top(10), &Semiring::MIN_PLUS);
    }
}

#[test]
#[ignore = "needs an NVIDIA GPU"]
fn dense_products_match_the_reference() {
    let long_rows = random(1, 50, 60_000, |row| row * row * 40);
    let inputs = [generate("gen:grid27:14"), generate("gen:rmat:13:16"), long_rows];
    for gpu in all() {
        for a in &inputs {
            for width in [1, 2, 3, 32, 130] {
                spmm::assert_spmm::<f32>(gpu, a, width, &Semiring::PLUS_TIMES, Format::Sparse);
            }
        }
        gram::assert_auto_routes(gpu, 2500);
    }
}

#[test]
#[ignore = "needs an NVIDIA GPU"]
fn a_hundred_runs_give_the_same_bits() {
    let x = map(&generate("gen:rmat:11:32"), |value| value as f32 * 1e4);
    let dense = map(&matrix(2048, 16, |_| 0..16), |value| value as f32);
    for gpu in both() {
        let x = gpu.upload(&x).unwrap();
        let dense = gpu.upload(&dense).unwrap().to_dense(0.0).wait().unwrap();
        let sparse =
            |c: crate::Result<Matrix<f32>>| c.unwrap().download().wait().unwrap().into_parts().2;
        let bits = || {
            let cells = [x.matmul_dense(&dense).wait(), x.gram(&x).wait()]
                .map(|k| k.unwrap().download().wait().unwrap().into_values());
            let entries =
                [x.matmul(x.t()).mask(&x).wait(), x.matmul(x.t()).top_k(9).wait()].map(sparse);
            [cells.concat(), entries.concat()].map(bytemuck::cast_vec::<f32, u32>)
        };
        let first = bits();
        assert!((0..100).all(|_| bits() == first));
    }
}

#[test]
#[ignore = "needs an NVIDIA GPU"]
fn random_operands_give_the_references_answers() {
    all().into_iter().for_each(every::random_operands_give_the_references_answers);
}

#[test]
#[ignore = "needs an NVIDIA GPU"]
fn the_sums_of_every_operation_keep_their_bits() {
    all().into_iter().for_each(every::sums_keep_their_bits);
}

#[test]
#[ignore = "needs an NVIDIA GPU"]
fn the_checks_reach_every_kernel() {
    for backend in [crate::BackendKind::Wgpu, crate::BackendKind::Cuda] {
        crate::tests::checks::assert_every_kernel_is_checked(backend, crate::ScalarKind::F32);
    }
}
