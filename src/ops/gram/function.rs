//! A kernel function as the numbers that kernels take.

use crate::backend::{Source, source};
use crate::runtime::Arguments;
use crate::runtime::tuning::Tuned;
use crate::{GramKernel, ScalarKind, Value};

pub(super) const FUNCTIONS: Source =
    source!("gram/functions").parameters(&[PARAMETERS]).constants(&[CONSTANTS]);
const PARAMETERS: &[&str] = &[
    GAMMA[0],
    GAMMA[1],
    COEF0[0],
    COEF0[1],
    "degree",
    "gram_function",
    "long_row",
    "norm_rows",
    "first_y_norm",
];
const CONSTANTS: &[(&str, u32)] =
    &[("COSINE", COSINE), ("POLYNOMIAL", POLYNOMIAL), ("RBF", RBF), ("TAYLOR_ORDER", 13)];

/// The biased exponents between which a row's greatest value must lie for its sums to be trusted.
pub(super) const RANGE_PARAMETERS: &[&str] = &["least_exponent", "greatest_exponent"];
/// The RBF's exponent is `rate · Σ (stretch · min(|shrink · x - shrink · y|, widest))²`, in which no
/// step overflows, whatever gamma and the values are.
pub(super) const DIFFERENCE_PARAMETERS: &[&str] = [RATE, STRETCH, SHRINK, WIDEST].as_flattened();

const GAMMA: [&str; 2] = ["gamma_low", "gamma_high"];
const COEF0: [&str; 2] = ["coef0_low", "coef0_high"];
const RATE: [&str; 2] = ["rate_low", "rate_high"];
const STRETCH: [&str; 2] = ["stretch_low", "stretch_high"];
const SHRINK: [&str; 2] = ["shrink_low", "shrink_high"];
const WIDEST: [&str; 2] = ["widest_low", "widest_high"];

const LINEAR: u32 = 0;
const COSINE: u32 = 1;
const POLYNOMIAL: u32 = 2;
const RBF: u32 = 3;

/// A scaled difference of this size makes the RBF 0, so none need be larger.
const FAR: f64 = (1 << 20) as f64;

pub(super) struct Function {
    number: u32,
    gamma: f64,
    coef0: f64,
    degree: u32,
    /// A running sum over two longer rows is not trusted.
    pub long_row: u32,
}

impl Function {
    pub(super) fn of(kernel: GramKernel, kind: ScalarKind, tuning: &Tuned) -> Self {
        let (number, gamma, coef0, degree) = match kernel {
            GramKernel::Linear => (LINEAR, 0.0, 0.0, 0),
            GramKernel::Cosine => (COSINE, 0.0, 0.0, 0),
            GramKernel::Polynomial { gamma, coef0, degree } => (POLYNOMIAL, gamma, coef0, degree),
            GramKernel::Rbf { gamma } => (RBF, gamma, 0.0, 0),
        };
        let long_row = if kind == ScalarKind::F32 { tuning.long_gram_row } else { u32::MAX };
        Self { number, gamma, coef0, degree, long_row }
    }

    pub(super) fn needs_norms(&self) -> bool {
        matches!(self.number, COSINE | RBF)
    }

    /// All the parameters above, except the two that describe the table of norms.
    pub(super) fn arguments(&self, kind: ScalarKind) -> Arguments {
        // The squares of values within 2^±reach have sums far from both ends of the range.
        let (bias, reach) = if kind == ScalarKind::F64 { (1023, 400) } else { (127, 32) };
        let gamma_exponent = self.gamma.abs().log2().floor().max(-2.0 * f64::from(bias - 7)) as i32;
        let [least, greatest] = match self.number {
            COSINE => [-reach, reach],
            // So must gamma times the sum of 2³² of them be.
            RBF => [-bias, reach.min((bias - 64 - gamma_exponent).div_euclid(2))],
            _ => [-bias, bias + 1],
        };
        let half = gamma_exponent.div_euclid(2);
        let [shrink, stretch] = [half.min(0), half.max(0)].map(|power| 2f64.powi(power));
        let scale = shrink * stretch;
        let values = [
            (GAMMA, self.gamma),
            (COEF0, self.coef0),
            (RATE, self.gamma / scale / scale),
            (STRETCH, stretch),
            (SHRINK, shrink),
            (WIDEST, FAR / stretch),
        ];
        (values.into_iter())
            .fold(Arguments::default(), |all, (name, value)| {
                all.real(name, Value::F64(value).cast(kind))
            })
            .word("degree", self.degree)
            .word("gram_function", self.number)
            .word("long_row", self.long_row)
            .word("least_exponent", (bias + least) as u32)
            .word("greatest_exponent", (bias + greatest) as u32)
    }
}
