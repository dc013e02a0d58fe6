//! Casts between the scalars, against the reference.

use super::formats::formats_of;
use crate::num_complex::{Complex32, Complex64};
use crate::{Context, Csr, Dense, Error, Scalar, ScalarKind, reference};

fn assert_cast<T: Scalar, U: Scalar>(gpu: &Context, values: &[T]) {
    let triplets = (0..).zip(values).map(|(column, &value)| (0, column, value));
    let host = Csr::from_triplets(1, values.len(), triplets).unwrap();
    // As text, NaN equals itself and -0 differs from 0.
    let expected = reference::cast::<T, U>(&host).unwrap();
    for &format in formats_of(&host) {
        let a = gpu.upload(&host).unwrap().to_format(format).wait().unwrap();
        let converted = a.cast::<U>().wait().unwrap();
        assert_eq!(converted.format(), format);
        let found = converted.download().wait().unwrap();
        assert_eq!(format!("{found:?}"), format!("{expected:?}"), "from {values:?}");
    }
    let dense = gpu.upload_dense(&Dense::new(2, values.len(), values.repeat(2)).unwrap()).unwrap();
    let found = dense.cast::<U>().wait().unwrap().download().wait().unwrap();
    assert_eq!(format!("{:?}", found.values()), format!("{:?}", expected.values().repeat(2)));
}

fn assert_casts<T: Scalar>(gpu: &Context, values: &[T]) {
    assert_cast::<T, f32>(gpu, values);
    assert_cast::<T, i32>(gpu, values);
    assert_cast::<T, u32>(gpu, values);
    assert_cast::<T, bool>(gpu, values);
    assert_cast::<T, Complex32>(gpu, values);
    if gpu.device_info().has_f64() {
        assert_cast::<T, f64>(gpu, values);
        assert_cast::<T, Complex64>(gpu, values);
    }
    if gpu.device_info().has_scalar(ScalarKind::I64) {
        assert_cast::<T, i64>(gpu, values);
    }
}

pub fn casts_mean_what_rust_does(gpu: &Context) {
    let edges = [0.0, 0.9, 1.5, 2147483520.0, 2147483647.5, 2147483648.0, 4294967040.0];
    let edges = edges.into_iter().chain([
        4294967294.5,
        4294967296.0,
        9e18,
        2f64.powi(63),
        1e300,
        f64::INFINITY,
    ]);
    let floats: Vec<f64> = edges.flat_map(|edge| [edge, -edge]).chain([f64::NAN]).collect();
    assert_casts(gpu, &floats.iter().map(|&value| value as f32).collect::<Vec<_>>());
    assert_casts(gpu, &[0, 1, -1, 16777217, i32::MIN, i32::MAX]);
    assert_casts(gpu, &[0, 1, 16777219, 1 << 31, u32::MAX]);
    assert_casts(gpu, &[true, false]);
    let complex = "0 2i -1.5+0.1i 3e9-1i 1e19";
    assert_casts(gpu, Csr::<Complex32>::from_picture(complex).values());
    if gpu.device_info().has_scalar(ScalarKind::I64) {
        assert_casts(gpu, &[0, -1, 1 << 32, (1 << 53) + 1, i64::MIN, i64::MAX]);
    }
    assert_cast::<f32, bool>(gpu, &[1e-44]);
    if gpu.device_info().has_f64() {
        assert_casts(gpu, &floats);
        assert_casts(gpu, Csr::<Complex64>::from_picture(complex).values());
        assert_cast::<f64, bool>(gpu, &[5e-324]);
    } else {
        let a = gpu.upload(&Csr::<f32>::from_picture("1")).unwrap();
        assert!(matches!(a.cast::<f64>().wait(), Err(Error::Unsupported(_))));
    }
}
