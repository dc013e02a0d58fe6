//! Holds device results against the reference.

use approx::abs_diff_eq;
use num_complex::{Complex32, Complex64};

use crate::value::scalar::convert;
use crate::{Context, Csr, Method, Panels, Report, Scalar, Semiring, reference};

pub const METHODS: [Method; 2] = [Method::Auto, Method::RowMerge];

/// A scalar that tests can make and compare.
pub trait Testable: Scalar {
    /// The spacing of values near 1, or 0 where arithmetic is exact.
    const EPSILON: f64;
    fn of(value: f64) -> Self;
    fn real(self) -> f64 {
        convert(self)
    }
    fn modulus(self) -> f64 {
        convert::<_, Complex64>(self).norm()
    }
    /// Whether it is within `slack` of another. Integers have to be equal.
    fn is_near(self, other: Self, slack: f64) -> bool {
        let gap = convert::<_, Complex64>(self) - convert::<_, Complex64>(other);
        self == other || (Self::EPSILON > 0.0 && abs_diff_eq!(gap.norm(), 0.0, epsilon = slack))
    }
}

macro_rules! testable {
    ($type:ty, $epsilon:expr, $of:expr) => {
        impl Testable for $type {
            const EPSILON: f64 = $epsilon;
            fn of(value: f64) -> Self {
                $of(value)
            }
        }
    };
}

testable!(f32, f32::EPSILON as f64, |value| value as f32);
testable!(f64, f64::EPSILON, |value| value);
// Large enough for sums and products to wrap.
testable!(i32, 0.0, |value| (value * 1e9) as i32);
testable!(u32, 0.0, |value| (value * 1e9) as i32 as u32);
testable!(i64, 0.0, |value| ((value * 1e9) as i64).wrapping_mul(3_000_000_019));
// The imaginary part is as exact as the real one, and no multiple of it.
testable!(Complex32, f32::EPSILON as f64, |value| convert(Complex64::of(value)));
testable!(Complex64, f64::EPSILON, |value: f64| Complex64::new(value, 0.25 - value / 2.0));
testable!(bool, 0.0, |value| value > 0.0);

pub fn map<T: Scalar, U: Scalar>(matrix: &Csr<T>, convert: impl Fn(T) -> U) -> Csr<U> {
    let values = matrix.values().iter().map(|&value| convert(value)).collect();
    Csr::from_valid_parts(
        matrix.cols(),
        matrix.row_offsets().to_vec(),
        matrix.columns().to_vec(),
        values,
    )
}

/// Small multiples of 1/4, whose products and sums are exact in any order.
pub fn quarters<T: Testable>(matrix: &Csr<f64>) -> Csr<T> {
    map(matrix, |value| T::of((value * 4.0).round() / 4.0))
}

/// The reference's product, and how far from it each value may be.
pub struct Expected<T> {
    pub product: Csr<T>,
    slack: Vec<f64>,
}

impl<T: Testable> Expected<T> {
    pub fn new(a: &Csr<T>, b: &Csr<T>, semiring: &Semiring) -> Self {
        let product = reference::matmul(a, b, semiring).unwrap();
        let mut slack = vec![0.0; product.nnz()];
        if T::EPSILON > 0.0 {
            let (a, b) = (map(a, T::modulus), map(b, T::modulus));
            let [sizes, counts] = [Semiring::PLUS_TIMES, Semiring::PLUS_PAIR]
                .map(|semiring| reference::matmul(&a, &b, &semiring).unwrap());
            let bound = |(size, n): (&f64, &f64)| {
                (n + 2.0) * T::EPSILON * size + n * f64::from(f32::MIN_POSITIVE)
            };
            slack = sizes.values().iter().zip(counts.values()).map(bound).collect();
        }
        Self { product, slack }
    }

    #[track_caller]
    pub fn assert_matches(&self, found: &Csr<T>, context: &str) {
        let expected = &self.product;
        assert_eq!((found.rows(), found.cols()), (expected.rows(), expected.cols()), "{context}");
        for row in 0..expected.rows() {
            assert_eq!(found.span(row), expected.span(row), "{context}: the entries of row {row}");
            assert!(
                found.entries(row).0 == expected.entries(row).0,
                "{context}: the columns of row {row}"
            );
        }
        for (entry, ((found, expected), slack)) in
            found.values().iter().zip(expected.values()).zip(&self.slack).enumerate()
        {
            let is_close = found.is_near(*expected, *slack);
            assert!(is_close, "{context}: entry {entry} is {found:?}, not {expected:?}");
        }
    }
}

/// Takes every panel, and joins them on the host. Also returns how many there were.
pub fn join<T: Scalar>(panels: &mut Panels<'_, T>) -> (Csr<T>, usize) {
    let (mut row_offsets, mut columns, mut values, mut count) =
        (vec![0], Vec::new(), Vec::new(), 0);
    while let Some(panel) = panels.next_panel().wait().unwrap() {
        let panel = panel.download().wait().unwrap();
        row_offsets
            .extend(panel.row_offsets()[1..].iter().map(|offset| offset + columns.len() as u32));
        columns.extend_from_slice(panel.columns());
        values.extend_from_slice(panel.values());
        count += 1;
    }
    assert_eq!((row_offsets.len() - 1, columns.len() as u64), (panels.rows(), panels.nnz()));
    (Csr::from_valid_parts(panels.cols(), row_offsets, columns, values), count)
}

/// The product on the device, in as many panels as it takes.
pub fn multiply<T: Scalar>(
    gpu: &Context,
    a: &Csr<T>,
    b: &Csr<T>,
    semiring: &Semiring,
    method: Method,
) -> (Csr<T>, Report) {
    let (left, right) = (gpu.upload(a).unwrap(), gpu.upload(b).unwrap());
    let mut panels =
        left.matmul(&right).semiring(semiring.clone()).method(method).panels().wait().unwrap();
    let (product, _) = join(&mut panels);
    assert_eq!(panels.report().products().unwrap(), reference::count_products(a, b).unwrap());
    (product, panels.report())
}

#[track_caller]
pub fn assert_product<T: Testable>(
    gpu: &Context,
    (name, a, b): (&str, &Csr<T>, &Csr<T>),
    semiring: &Semiring,
    method: Method,
) -> Report {
    let (product, report) = multiply(gpu, a, b, semiring, method);
    Expected::new(a, b, semiring)
        .assert_matches(&product, &format!("{name}, {}, {semiring}, {method}", T::KIND));
    report
}

#[test]
#[should_panic(expected = "entry 0 is 11.00002")]
fn a_value_past_the_bound_is_caught() {
    let (a, b) = (Csr::<f32>::from_picture("1 2"), Csr::from_picture("3; 4"));
    Expected::new(&a, &b, &Semiring::PLUS_TIMES).assert_matches(&Csr::from_picture("11.00002"), "");
}
