//! What a binding to another language calls: matrices of any scalar, and borrowed arrays.

use crate::{Context, Csr, CsrView, Dense, Error, Monoid, ScalarKind, Value};

pub fn untyped_matrices_check_their_scalars(gpu: &Context) {
    let a = gpu.upload(&Csr::<i32>::from_picture("1 2; . 3")).unwrap().untyped();
    let x = gpu.upload_dense(&Dense::new(2, 1, vec![1f32, 2.0]).unwrap()).unwrap().untyped();
    let floats = a.cast_to(ScalarKind::F32).wait().unwrap();

    let c = a.matmul(&a).threshold(Value::I32(8)).wait().unwrap();
    assert_eq!(c.typed().unwrap().download().wait().unwrap(), Csr::<i32>::from_picture(". 8; . 9"));
    assert_eq!(floats.reduce(Monoid::Plus).wait().unwrap(), Some(Value::F32(6.0)));
    assert_eq!(a.row_dots(&a, &[(0, 1)]).wait().unwrap(), [Some(Value::I32(6))]);
    let y = floats.matmul_dense(&x).alpha(Value::F32(2.0)).wait().unwrap();
    assert_eq!(y.typed::<f32>().unwrap().download().wait().unwrap().values(), [10.0, 12.0]);

    let (plan, mut output) = a.matmul(&a).plan().wait().unwrap();
    for (part, error) in [
        ("matrix", a.typed::<u32>().err()),
        ("matrix", x.typed::<i32>().err()),
        ("right operand", a.matmul(&floats).wait().err()),
        ("threshold", a.matmul(&a).threshold(Value::F32(1.0)).wait().err()),
        ("left operand", plan.refill(&floats, &a, &mut output).wait().err()),
        ("dense operand", a.matmul_dense(&x).wait().err()),
        ("factor", floats.matmul_dense(&x).alpha(Value::F64(1.0)).wait().err()),
        (
            "output",
            floats.matmul_dense(&x).step(&mut x.cast_to(a.kind()).wait().unwrap()).wait().err(),
        ),
        ("second operand", a.gram(&floats).wait().err()),
        ("second operand", a.row_dots(&floats, &[]).wait().err()),
        ("second operand", a.union(&floats, "a").wait().err()),
        ("vector", a.scale_rows(&x, "a").wait().err()),
        ("scalar b", a.map("b", Value::U32(1)).wait().err()),
        ("value for absent entries", a.to_dense(Value::Bool(false)).wait().err()),
    ] {
        assert!(matches!(error, Some(Error::WrongScalar { what, .. }) if what == part), "{part}");
    }
}

pub fn borrowed_arrays_go_up_in_any_order_and_width(gpu: &Context) {
    let expected = Csr::<f32>::from_picture("1 . 5; . . .; . 4 .");
    let sorted = CsrView::new(3, 3, &[0i64, 2, 2, 3], &[0, 2, 1], &[1f32, 5.0, 4.0]).unwrap();
    let narrow = CsrView::new(3, 3, &[0i32, 2, 2, 3], &[0, 2, 1], &[1f32, 5.0, 4.0]).unwrap();
    let repeats = CsrView::new(3, 3, &[0usize, 3, 3, 4], &[2, 0, 2, 1], &[2f32, 1.0, 3.0, 4.0]);
    for a in [gpu.upload_view(sorted), gpu.upload_view(narrow), gpu.upload_view(repeats.unwrap())] {
        assert_eq!(a.unwrap().download().wait().unwrap(), expected);
    }
}
