//! `i64` against answers that were worked by hand, none of which an `f64` holds.

use super::check::METHODS;
use crate::{Context, Csr, Dense, Matrix, Monoid, Result, ScalarKind, Semiring, Value};

/// The least integer that an `f64` rounds.
const ODD: i64 = 9_007_199_254_740_993;

fn values(matrix: Result<Matrix<i64>>) -> Vec<i64> {
    matrix.unwrap().download().wait().unwrap().values().into()
}

pub fn i64_is_exact_to_its_last_digit(gpu: &Context) {
    if !gpu.device_info().has_scalar(ScalarKind::I64) {
        let one = gpu.upload(&Csr::<i32>::from_picture("1")).unwrap();
        return assert!(matches!(one.cast::<i64>().wait(), Err(crate::Error::Unsupported(_))));
    }
    let row = |values: &[i64]| {
        let triplets = (0..).zip(values).map(|(column, &value)| (0, column, value));
        gpu.upload(&Csr::from_triplets(1, values.len(), triplets).unwrap()).unwrap()
    };
    let (one, close) = (row(&[1]), row(&[ODD - 1, ODD, ODD - 1]));
    let far = row(&[3_000_000_019, 2]);
    for method in METHODS {
        assert_eq!(values(far.matmul(far.t()).method(method).wait()), [9_000_000_114_000_000_365]);
    }
    assert_eq!(values(one.matmul(&close).top_k(1).wait()), [ODD]);
    assert_eq!(values(one.matmul(&close).threshold(ODD).wait()), [ODD]);
    assert_eq!(values(close.select_values("a > 9007199254740992", None).wait()), [ODD]);
    assert_eq!(values(close.map("9007199254740993 - a", None).wait()), [1, 0, 1]);
    assert_eq!(values(one.map("b / 3 + a", ODD).wait()), [3_002_399_751_580_332]);
    assert_eq!(close.untyped().reduce(Monoid::Max).wait().unwrap(), Some(Value::I64(ODD)));
    assert_eq!(close.cast::<i32>().wait().unwrap().download().wait().unwrap().values(), [0, 1, 0]);

    let paths =
        row(&[2]).matmul(&row(&[i64::MAX - 3, i64::MAX - 1])).semiring(Semiring::MIN_PLUS).wait();
    assert_eq!(values(paths), [i64::MAX - 1, i64::MAX]);
    let gap = gpu.upload(&Csr::<i64>::from_picture(".")).unwrap();
    let x = gpu.upload_dense(&Dense::new(1, 1, vec![3]).unwrap()).unwrap();
    for (semiring, identity) in
        [("min-plus", i64::MAX), ("max-plus", i64::MIN), ("min(a, b); 9007199254740993; a", ODD)]
    {
        let y = gap.matmul_dense(&x).semiring(semiring.parse().unwrap()).wait().unwrap();
        assert_eq!(y.download().wait().unwrap().values(), [identity]);
    }
    let scaled = one.matmul_dense(&x).alpha(ODD).wait().unwrap();
    assert_eq!(scaled.download().wait().unwrap().values(), [27_021_597_764_222_979]);
}
