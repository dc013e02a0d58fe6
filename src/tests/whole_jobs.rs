//! Jobs from the host to the host, whose operands are larger than the lowered contexts' bindings.

use super::catalogue::random;
use super::check::quarters;
use super::contexts::LOWERED_BINDING;
use crate::io::AnyMatrix;
use crate::reference::{self, Sieve};
use crate::{
    Context, Csr, Dense, Factor, GramKernel, GramProduct, Hypersparse, Method, Product, Semiring,
};

fn sparse(seed: u64, rows: u32, cols: u32, length: u32) -> Csr<f32> {
    quarters(&random(seed, rows, cols, |row| length + row % 3))
}

fn dense(rows: usize, cols: usize) -> Dense<f32> {
    Dense::new(rows, cols, (0..rows * cols).map(|cell| (cell % 23) as f32 - 11.0).collect())
        .unwrap()
}

fn full(matrix: &Dense<f32>) -> Csr<f32> {
    AnyMatrix::Dense(matrix.clone()).into_csr().unwrap()
}

fn transposed(matrix: &Dense<f32>) -> Dense<f32> {
    let values = reference::transpose(&full(matrix)).unwrap().into_parts().2;
    Dense::new(matrix.cols(), matrix.rows(), values).unwrap()
}

fn is_beyond_a_binding(matrix: &Csr<f32>) -> bool {
    4 * (matrix.nnz() + matrix.rows()) as u64 > LOWERED_BINDING
}

pub fn operands_beyond_a_binding_give_the_references_product(gpu: &Context) {
    let (plain, least) = (&Semiring::PLUS_TIMES, &Semiring::MIN_PLUS);
    let check = |name: &str, product: Product, (a, b), semiring: &Semiring, sieve: Sieve<f32>| {
        let expected = reference::matmul_sieved(a, b, semiring, &sieve).unwrap();
        let found = product.semiring(semiring.clone()).compute(gpu).wait().unwrap();
        assert!(expected.nnz() > 0 && found == AnyMatrix::Sparse(expected), "{name}");
    };
    let all = Sieve::default;

    let (a, b) = (&sparse(1, 40, 6000, 2), &sparse(2, 6000, 300, 24));
    let (bt, mask) = (reference::transpose(b).unwrap(), sparse(3, 40, 300, 90));
    assert!(is_beyond_a_binding(b));
    let (job, flipped) = (|| Product::new(a, b), || Product::new(a, Factor::from(&bt).t()));
    check("plain", job(), (a, b), plain, all());
    check("capped", flipped().memory(90_000), (a, b), plain, all());
    check(
        "top-k",
        flipped().top_k(5).no_diagonal_at(3),
        (a, b),
        plain,
        all().top_k(5).no_diagonal_at(3),
    );
    check("least", job().top_k(3).threshold(0f32), (a, b), least, all().top_k(3).threshold(0.0));
    let by_dots = flipped().mask(&mask).by_value().method(Method::BucketedDot);
    check("mask", by_dots, (a, b), plain, all().mask(&mask).by_value());
    let outside = job().mask(&mask).complement().top_k(40);
    check("complement", outside, (a, b), plain, all().mask(&mask).complement().top_k(40));

    // It fits a binding, and its transpose does not.
    let (wide, queries) = (sparse(4, 10, 66_000, 900), &sparse(5, 3, 66_000, 700));
    let (tall, flipped) = (&reference::transpose(&wide).unwrap(), || Factor::from(&wide).t());
    assert!(!is_beyond_a_binding(&wide) && is_beyond_a_binding(tall));
    let best = Product::new(queries, flipped()).top_k(3);
    check("wide on the right", best, (queries, tall), plain, all().top_k(3));
    let few = &sparse(6, 10, 4, 1);
    check("wide on the left", Product::new(flipped(), few), (tall, few), plain, all());

    // The left operand and the mask go in runs of rows, and B's offsets alone would fill a binding.
    let (a, b) =
        (&sparse(4, 9000, 70_000, 7), &quarters(&random(5, 70_000, 9000, |row| row % 5 / 4)));
    let mask = reference::matmul(a, b, plain).unwrap();
    let mask = reference::union(&mask, &sparse(6, 9000, 9000, 6), "a").unwrap();
    assert!([a, b, &mask].into_iter().all(is_beyond_a_binding));
    check(
        "all",
        Product::new(a, b).mask(&mask).no_diagonal_at(-9),
        (a, b),
        plain,
        all().mask(&mask).no_diagonal_at(-9),
    );
    let (a, b) = (&sparse(7, 9000, 50, 7), &sparse(8, 50, 4, 0));
    check("left", Product::new(a, b), (a, b), plain, all());
    check(
        "left, diagonal",
        Product::new(a, b).no_diagonal_at(-8997),
        (a, b),
        plain,
        all().no_diagonal_at(-8997),
    );
}

pub fn dense_results_come_in_tiles_by_rows_and_by_columns(gpu: &Context) {
    let semiring: Semiring = "a + b; 0; a - 2 * b".parse().unwrap();
    let check = |product: Product, expected: Dense<f32>| {
        let product = product.semiring(semiring.clone());
        let by_columns = product.clone().by_columns().memory(200_000).compute(gpu).wait().unwrap();
        assert!(by_columns == AnyMatrix::Dense(transposed(&expected)), "{product:?}");
        assert!(product.compute(gpu).wait().unwrap() == AnyMatrix::Dense(expected), "{product:?}");
    };
    for (a, x) in [
        (sparse(1, 9001, 30, 9), dense(30, 9)),
        (sparse(2, 70_001, 5, 0), dense(5, 2)),
        (sparse(3, 7, 3000, 20), dense(3000, 50)),
        (sparse(4, 3, 4, 1), dense(4, 0)),
    ] {
        let expected = reference::matmul_dense(&a, &x, &semiring).unwrap();
        check(Product::new(&a, Factor::from(&transposed(&x)).t()), expected.clone());
        check(Product::new(&a, &x), expected);
    }
    let (x, b) = (dense(2500, 30), sparse(5, 30, 21, 12));
    let expected = reference::matmul(&full(&x), &b, &semiring).unwrap();
    check(Product::new(&x, &b), Dense::new(2500, 21, expected.into_parts().2).unwrap());
}

pub fn gram_matrices_take_operands_beyond_a_binding(gpu: &Context) {
    let (large, small) = (sparse(1, 3001, 200, 25), sparse(2, 31, 200, 9));
    assert!(is_beyond_a_binding(&large));
    for (x, y) in [(&large, &small), (&small, &large)] {
        let expected = reference::gram(x, y, GramKernel::Linear, &Semiring::PLUS_TIMES).unwrap();
        let by_columns =
            GramProduct::new(x, y).by_columns().memory(200_000).prepare(gpu).wait().unwrap();
        assert!(by_columns.compute().wait().unwrap() == AnyMatrix::Dense(transposed(&expected)));
        assert!(GramProduct::new(x, y).compute(gpu).wait().unwrap() == AnyMatrix::Dense(expected));
        let products = reference::count_products(x, &reference::transpose(y).unwrap()).unwrap();
        assert_eq!(by_columns.panels(false).wait().unwrap().report().products(), Some(products));
    }
}

pub fn vast_operands_are_renumbered(gpu: &Context) {
    let size = u32::MAX as usize - 1;
    let matrix = |entries: &[(u32, u32, f32)]| {
        Hypersparse::from_triplets(size, size, entries.to_vec()).unwrap()
    };
    let (near, far) = (7, 4_000_000_000);
    let a = matrix(&[(near, far, 2.0), (far, near, 3.0), (far, far, 5.0)]);
    let square = Product::new(&a, &a);
    for (product, expected) in [
        (square.clone().no_diagonal(), matrix(&[(near, far, 10.0), (far, near, 15.0)])),
        (
            square.clone().no_diagonal_at(7 - 4_000_000_000).top_k(1),
            matrix(&[(near, far, 10.0), (far, far, 31.0)]),
        ),
        (square.mask(Factor::from(&matrix(&[(far, near, 0.0)])).t()), matrix(&[(near, far, 10.0)])),
        (Product::new(&matrix(&[]), &a), matrix(&[])),
    ] {
        assert_eq!(product.compute(gpu).wait().unwrap(), AnyMatrix::Hypersparse(expected));
        let prepared = product.prepare(gpu).wait().unwrap();
        let (mut panels, mut rows) = (prepared.panels(false).wait().unwrap(), 0);
        while let Some(panel) = panels.next_panel().wait().unwrap() {
            rows += panel.download::<f32>().wait().unwrap().shape().0;
        }
        assert_eq!(rows, size);
    }
}
