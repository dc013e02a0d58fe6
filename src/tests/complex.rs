//! Complex values against answers that were worked by hand.

use std::str::FromStr;

use super::check::{METHODS, Testable};
use super::formats::formats_of;
use super::masks::upload;
use crate::num_complex::{Complex32, Complex64};
use crate::reference::Sieve;
use crate::{
    Context, Csr, Dense, Error, GramKernel, Mask, Matrix, Method, Monoid, Result, Semiring,
    Triplets, Value, reference,
};

trait Worked: Testable + FromStr<Err: std::fmt::Debug> {}
impl Worked for Complex32 {}
impl Worked for Complex64 {}

const A: &str = "1+2i 3i; . 2-1i";
const SQUARE: &str = "-3+4i -3+9i; . 3-4i";
/// Aᴴ·A and A·Aᴴ.
const LEFT_ADJOINT: &str = "5 6+3i; 6-3i 14";
const RIGHT_ADJOINT: &str = "14 -3+6i; -3-6i 5";

#[track_caller]
fn assert_values<T: Worked>(found: &[T], picture: &str) {
    let expected = Csr::<T>::from_picture(picture);
    let is_near = |(x, y): (&T, &T)| x.is_near(*y, 4.0 * T::EPSILON * y.modulus());
    let are_near =
        found.len() == expected.nnz() && found.iter().zip(expected.values()).all(is_near);
    assert!(are_near, "{found:?} is not {picture}");
}

#[track_caller]
fn assert_is<T: Worked>(found: Result<Matrix<T>>, picture: &str) {
    let (found, expected) =
        (found.unwrap().download().wait().unwrap(), Csr::<T>::from_picture(picture));
    assert_eq!(
        (found.row_offsets(), found.columns()),
        (expected.row_offsets(), expected.columns())
    );
    assert_values(found.values(), picture);
}

fn assert_worked_answers<T: Worked>(gpu: &Context) {
    let number = |text: &str| text.parse::<T>().unwrap();
    let a = gpu.upload(&Csr::<T>::from_picture(A)).unwrap();
    for method in METHODS {
        assert_is(a.matmul(&a).method(method).wait(), SQUARE);
    }
    assert_is(a.matmul(&a).no_diagonal().wait(), ". -3+9i; . .");
    assert_is(a.matmul(&a).mask(Mask::from(&a).by_value()).wait(), SQUARE);
    let impedances = Semiring::custom("a * b / (a + b)", "inf", "a + b").unwrap();
    let [row, column] =
        ["1i 2i", "1i; 2i"].map(|text| gpu.upload(&Csr::from_picture(text)).unwrap());
    assert_is::<T>(row.matmul(&column).semiring(impedances).wait(), "1.3333333333333333i");
    assert_values(&[row.dot(&column).wait().unwrap().unwrap()], "-5");

    assert_is(a.map("a / b", number("1i")).wait(), "2-1i 3; . -1-2i");
    assert_is(a.map("abs(a * a) + conj(b)", number("1i")).wait(), "5-1i 9-1i; . 5-1i");
    assert_is(a.select_values("a == b", number("3i")).wait(), ". 3i; . .");
    assert_values(&[a.reduce(Monoid::Plus).wait().unwrap().unwrap()], "3+4i");
    let cells = |dense: Result<crate::DenseMatrix<T>>| dense.unwrap().download().wait().unwrap();
    assert_values(cells(a.reduce_rows(Monoid::Plus).wait()).values(), "1+5i 2-1i");
    assert_values(cells(a.to_dense(number("7-8i")).wait()).values(), "1+2i 3i 7-8i 2-1i");
    assert_values(cells(a.gram(&a).wait()).values(), "-12+4i 3+6i 3+6i 3-4i");
    assert_eq!(a.cast::<i32>().wait().unwrap().download().wait().unwrap().values(), [1, 0, 2]);
    assert_eq!(a.cast::<bool>().wait().unwrap().download().wait().unwrap().values(), [true; 3]);
    let values = ["1i", "2", "3+1i"].map(number);
    let built =
        gpu.matrix_from_triplets(1, 2, Triplets::on_host(&[0; 3], &[1, 0, 1], &values), "a * b");
    assert_is(built.wait(), "2 -1+3i");

    let vector = || gpu.upload_dense(&Dense::new(2, 1, ["1", "1i"].map(number).into()).unwrap());
    let (x, mut y) = (vector().unwrap(), vector().unwrap());
    let step = a.matmul_dense(&x).alpha(number("2i")).beta(number("1-1i")).step(&mut y);
    gpu.run([&step.wait().unwrap()]).wait().unwrap();
    assert_values(y.download().wait().unwrap().values(), "-3-5i -3+3i");
}

pub fn complex_values_give_the_worked_answers(gpu: &Context) {
    assert_worked_answers::<Complex32>(gpu);
    if gpu.device_info().has_f64() {
        assert_worked_answers::<Complex64>(gpu);
    }
    // An absent entry of a dense operand is no zero, which would make a NaN of an infinite part.
    let infinite = Complex32::new(1.0, f32::INFINITY);
    let x = gpu.upload(&Csr::from_triplets(1, 2, [(0, 0, infinite)]).unwrap()).unwrap();
    let y = gpu.upload(&Csr::from_picture(". 1; . 1; . 1; . 1")).unwrap();
    assert_values(x.gram(&y).wait().unwrap().download().wait().unwrap().values(), "0 0 0 0");
}

fn assert_adjoints<T: Worked>(gpu: &Context) {
    let host = Csr::<T>::from_picture(A);
    let everywhere = gpu.upload(&Csr::<bool>::from_picture("true true; true true")).unwrap();
    for &format in formats_of(&host) {
        let a = upload(gpu, &host, format);
        assert_is(a.conjugate_transpose().wait(), "1-2i .; -3i 2+1i");
        assert_is(a.h().matmul(a.h()).wait(), "-3-4i .; -3-9i 3+4i");
        assert_is(gpu.matmul_from_host(&host, a.h()).wait(), RIGHT_ADJOINT);
        // Aᴴ·(i·A) is i times the first result, which it would not be with the other side conjugated.
        let turned = a.map("a * b", "1i".parse::<T>().unwrap()).wait().unwrap();
        for method in [Method::Auto, Method::RowMerge, Method::BucketedDot] {
            for (product, first, refilled) in [
                (a.h().matmul(&a), LEFT_ADJOINT, "5i -3+6i; 3+6i 14i"),
                (a.matmul(a.h()), RIGHT_ADJOINT, "-14i 6+3i; -6+3i -5i"),
            ] {
                let (plan, mut c) = product.mask(&everywhere).method(method).plan().wait().unwrap();
                assert_is(Ok(c.clone()), first);
                gpu.run([&plan.refill(&a, &turned, &mut c).wait().unwrap()]).wait().unwrap();
                assert_is(Ok(c), refilled);
            }
            assert_is(a.h().matmul(&a).mask(&everywhere).method(method).wait(), LEFT_ADJOINT);
            assert_is(a.matmul(a.h()).mask(&everywhere).method(method).wait(), RIGHT_ADJOINT);
        }
        assert_is(Ok(a), A);
    }
    let adjoint = reference::conjugate_transpose(&host).unwrap();
    assert_values(adjoint.values(), "1-2i -3i 2+1i");
}

pub fn the_conjugate_transpose_is_an_operand_on_every_route(gpu: &Context) {
    assert_adjoints::<Complex32>(gpu);
    if gpu.device_info().has_f64() {
        assert_adjoints::<Complex64>(gpu);
    }
    let real = gpu.upload(&Csr::<i32>::from_picture("1 -2")).unwrap();
    assert_eq!(real.matmul(real.h()).wait().unwrap().download().wait().unwrap().values(), [5]);
}

/// The operands are empty, so only a check before any work can refuse.
pub fn what_needs_an_order_refuses_complex_values(gpu: &Context) {
    let (host, plain) = (Csr::<Complex32>::from_picture("."), &Semiring::PLUS_TIMES);
    let (a, one) = (gpu.upload(&host).unwrap(), Complex32::ONE);
    let x = gpu.upload_dense(&Dense::new(1, 1, vec![one]).unwrap()).unwrap();
    let mut errors = vec![
        a.matmul(&a).top_k(1).wait().err(),
        a.matmul(&a).threshold(one).panels().wait().err(),
        a.reduce(Monoid::Min).wait().err(),
        a.reduce_rows(Monoid::Max).wait().err(),
        a.map("max(a, 1)", None).wait().err(),
        a.select_values("abs(a) >= b", one).wait().err(),
        a.union(&a, "select(a < b, a, b)").wait().err(),
        reference::matmul_sieved(&host, &host, plain, &Sieve::default().top_k(1)).err(),
        reference::matmul_sieved(&host, &host, plain, &Sieve::default().threshold(one)).err(),
        reference::reduce(&host, Monoid::Min).err(),
        reference::reduce_rows(&host, Monoid::Max).err(),
        reference::map(&host, "a > 0", None).err(),
    ];
    for text in ["min-plus", "plus-max", "max(a, b); -inf; a * b"] {
        let semiring = || text.parse::<Semiring>().unwrap();
        errors.extend([
            a.matmul(&a).semiring(semiring()).wait().err(),
            a.matmul_dense(&x).semiring(semiring()).wait().err(),
            a.gram(&a).semiring(semiring()).wait().err(),
            a.dot(&a).semiring(semiring()).wait().err(),
            reference::matmul(&host, &host, &semiring()).err(),
        ]);
    }
    for (index, error) in errors.into_iter().enumerate() {
        let Some(Error::InvalidArgument(cause) | Error::Expression { cause, .. }) = error else {
            panic!("call {index} gave {error:?}")
        };
        assert!(cause.ends_with("needs an order, which c64 does not have"), "{cause}");
    }
    assert!(matches!(a.gram(&a).kernel(GramKernel::Cosine).wait(), Err(Error::InvalidArgument(_))));
    assert!(matches!(a.map("sqrt(a)", None).wait(), Err(Error::Expression { .. })));
}

#[test]
fn the_host_keeps_sums_of_c64_in_c128() {
    let a = Csr::<Complex32>::from_picture("16777216i 1i 1i");
    let ones = Csr::from_picture("1; 1; 1");
    let sum = reference::matmul(&a, &ones, &Semiring::PLUS_TIMES).unwrap().values()[0];
    assert_eq!(Value::from(sum).to_string(), "0.0+16777218.0j");
}
