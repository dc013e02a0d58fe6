//! The functions that a Gram matrix can apply to each pair of rows.

use crate::{Error, Result, ScalarKind, Semiring};

/// What a Gram matrix holds for a row `x` and a row `y`, with scikit-learn's definitions.
///
/// All but [`Linear`](Self::Linear) need `f32` or `f64`, and plus-times. The cosine and the RBF of a
/// row with an infinity or a NaN are NaN.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum GramKernel {
    /// `x·y`, under any semiring. Neither row is conjugated.
    #[default]
    Linear,
    /// `x·y / (‖x‖ ‖y‖)`, or 0 if either row is all zeros. It lies in [-1, 1] at any scale.
    Cosine,
    /// `(gamma · x·y + coef0)^degree`.
    Polynomial {
        /// The factor of the dot product.
        gamma: f64,
        /// The term that is added to it.
        coef0: f64,
        /// The power.
        degree: u32,
    },
    /// `exp(-gamma · ‖x - y‖²)`. It is within 1e-5 of the exact value in `f32`, and 1e-12 in `f64`,
    /// however far the rows lie from the origin. Equal rows give exactly 1.
    Rbf {
        /// The factor of the squared distance.
        gamma: f64,
    },
}

impl GramKernel {
    /// Refuses a scalar or a semiring that the kernel has no meaning for, and parameters that are
    /// not finite in the scalar.
    pub(crate) fn check(self, kind: ScalarKind, semiring: &Semiring) -> Result<()> {
        let (name, parameters) = match self {
            Self::Linear => return Ok(()),
            Self::Cosine => ("cosine", vec![]),
            Self::Polynomial { gamma, coef0, .. } => {
                ("polynomial", vec![("gamma", gamma), ("coef0", coef0)])
            }
            Self::Rbf { gamma } => ("RBF", vec![("gamma", gamma)]),
        };
        let refuse = |need| Err(Error::InvalidArgument(format!("the {name} kernel needs {need}")));
        if !kind.is_float() {
            return refuse(format!("f32 or f64, not {kind}"));
        }
        if !semiring.is_plus_times() {
            return refuse(format!("plus-times, not {semiring}"));
        }
        for (parameter, value) in parameters {
            if !value.is_finite() || (kind == ScalarKind::F32 && (value as f32).is_infinite()) {
                return refuse(format!("a {parameter} that is finite in {kind}, not {value:e}"));
            }
            // The RBF alone scales the rows to suit its parameter.
            let underflows = kind == ScalarKind::F32 && value != 0.0 && !(value as f32).is_normal();
            if underflows && matches!(self, Self::Polynomial { .. }) {
                return refuse(format!("f64 for a {parameter} as small as {value:e}"));
            }
        }
        Ok(())
    }
}

#[test]
fn only_the_linear_kernel_takes_any_scalar_and_semiring() {
    use ScalarKind::{Bool, F32, F64, I32};
    let refusal =
        |kernel: GramKernel, kind, semiring| kernel.check(kind, semiring).unwrap_err().to_string();
    let (plain, huge) = (&Semiring::PLUS_TIMES, GramKernel::Rbf { gamma: 1e300 });
    GramKernel::Linear.check(Bool, &Semiring::MIN_PLUS).unwrap();
    huge.check(F64, plain).unwrap();
    assert!(refusal(huge, F32, plain).contains("gamma that is finite in f32, not 1e300"));
    assert!(refusal(GramKernel::Cosine, I32, plain).contains("f32 or f64, not i32"));
    assert!(refusal(GramKernel::Cosine, F32, &Semiring::MIN_PLUS).contains("not min-plus"));
    let undefined = GramKernel::Polynomial { gamma: 1.0, coef0: f64::NAN, degree: 2 };
    assert!(refusal(undefined, F64, plain).contains("coef0"));
    let tiny = GramKernel::Polynomial { gamma: 1e-50, coef0: 0.0, degree: 1 };
    assert!(refusal(tiny, F32, plain).contains("needs f64 for a gamma as small as 1e-50"));
}
