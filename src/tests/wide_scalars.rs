//! `i64`, `c64` and `c128` through the kernels of every operation, against the reference.

use super::check::{METHODS, Testable, assert_product, map, quarters};
use super::{catalogue, dot, entrywise, gram, masks, plans, products, spmm};
use crate::num_complex::{Complex32, Complex64};
use crate::{Context, Csr, Error, Format, GramKernel, GramMethod, Method, Semiring, reference};

const PLAIN: &Semiring = &Semiring::PLUS_TIMES;

fn assert_products<T: Testable>(gpu: &Context) {
    let cases = catalogue::core();
    if gpu.is_host() {
        for case in &cases {
            let (a, b) = (map(&case.a, T::of), map(&case.b, T::of));
            assert_product(gpu, (&case.name, &a, &b), PLAIN, Method::Auto);
        }
    } else {
        products::assert_core_cases::<T>(gpu, PLAIN);
    }
    for method in METHODS {
        plans::assert_same_bits::<T>(gpu, &cases[cases.len() - 1], method);
    }
    masks::assert_every_bucket::<T>(gpu, 1, PLAIN);
    for inner in [7, 8] {
        let [a, b] = [30, 21].map(|rows| catalogue::matrix(rows, inner, |_| 0..inner));
        let mask = catalogue::random(1, 30, 21, |_| 5);
        let formats = [Format::Full, Format::Full, Format::Sparse];
        let way = (masks::SENSES[0], Method::Auto);
        masks::assert_masked::<T>(gpu, [&a, &b, &mask], formats, way, PLAIN);
    }
}

/// Linear Gram matrices, of two operands and of one, which is mirrored. The last is dense enough to
/// be densified.
fn assert_grams<T: Testable>(gpu: &Context) {
    let (around, _) = gram::operands(gpu).swap_remove(0);
    let (sparse, dense) =
        (catalogue::random(1, 70, 900, |_| 8), catalogue::random(2, 41, 9, |_| 7));
    for (x, methods) in
        [(around, GramMethod::ALL), (sparse, &[GramMethod::Auto]), (dense, &[GramMethod::Auto])]
    {
        let x = quarters::<T>(&x);
        let expected = reference::gram(&x, &x, GramKernel::Linear, PLAIN).unwrap();
        let [left, right] = [&x, &x].map(|x| gpu.upload(x).unwrap());
        for (&method, y) in methods.iter().flat_map(|method| [(method, &left), (method, &right)]) {
            let found = left.gram(y).method(method).wait().unwrap().download().wait().unwrap();
            assert!(found == expected, "{method}, {left:?}");
        }
    }
}

fn assert_operations<T: Testable>(gpu: &Context) {
    if !gpu.device_info().has_scalar(T::KIND) {
        let a = Csr::from_triplets(1, 1, [(0, 0, T::ONE)]).unwrap();
        return assert!(matches!(gpu.upload(&a), Err(Error::Unsupported(_))));
    }
    assert_products::<T>(gpu);
    assert_grams::<T>(gpu);
    for width in [1, 6] {
        spmm::assert_spmm::<T>(gpu, &spmm::skewed(gpu), width, PLAIN, Format::Sparse);
    }
    let (x, y, pairs) = dot::mixture(gpu);
    dot::assert_row_dots::<T>(gpu, (&x, &y), &pairs, PLAIN);
    let hosts = [3, 4].map(|seed| catalogue::random(seed, 30, 100, |row| row % 5 * 20));
    let formats = [Format::Sparse, Format::Hypersparse, Format::Bitmap];
    entrywise::assert_steps::<T>(gpu, hosts.each_ref(), &formats);
}

pub fn every_operation_takes_i64(gpu: &Context) {
    assert_operations::<i64>(gpu);
}

pub fn every_operation_takes_c64(gpu: &Context) {
    assert_operations::<Complex32>(gpu);
}

pub fn every_operation_takes_c128(gpu: &Context) {
    assert_operations::<Complex64>(gpu);
}

#[test]
#[ignore = "takes a minute on a software device"]
fn the_stock_tables_take_complex_values() {
    use super::contexts::{STOCK, STOCK_PORTABLE};
    products::stock_limits_match_the_reference::<Complex32>(&STOCK_PORTABLE);
    products::stock_limits_match_the_reference::<Complex64>(&STOCK);
}
