//! Converts values to another scalar.

use crate::value::scalar::convert;
use crate::{Csr, Result, Scalar};

/// `a` with each value converted as [`Matrix::cast`](crate::Matrix::cast) does.
pub fn cast<T: Scalar, U: Scalar>(a: &Csr<T>) -> Result<Csr<U>> {
    a.with_values(a.values().iter().map(|&value| convert(value)))
}

#[test]
fn floats_saturate_and_integers_wrap() {
    let floats = Csr::<f32>::from_picture("-1.9 . NaN 3e9 -0");
    assert_eq!(cast(&floats).unwrap(), Csr::<i32>::from_picture("-1 . 0 2147483647 0"));
    assert_eq!(cast(&floats).unwrap(), Csr::<bool>::from_picture("true . true true false"));
    let (signed, unsigned) = (Csr::<i32>::from_picture("-1"), Csr::from_picture("4294967295"));
    assert_eq!(cast::<_, u32>(&signed).unwrap(), unsigned);
    assert_eq!(cast(&unsigned).unwrap(), signed);
}
