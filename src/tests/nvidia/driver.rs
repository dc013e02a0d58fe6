//! The CUDA back end beside another user of the card, after a fault, and on PTX.

use crate::tests::cases::assert_diagonal_product;
use crate::tests::contexts::{lowered, open};
use crate::tests::cuda_driver::{
    assert_a_fault_loses_the_device, assert_context_is_kept, assert_transfers_keep_their_order,
    caller, in_children,
};
use crate::tests::products::assert_core_cases;
use crate::{BackendKind, Context, Error, Method, Semiring, io};

#[test]
#[ignore = "needs an NVIDIA GPU"]
fn the_callers_context_is_kept() {
    let run = |&has_context: &bool| {
        let check = caller(has_context);
        assert_eq!(assert_context_is_kept(&check), [7, 0, 3]);
        assert_diagonal_product(&Context::cuda(0).wait().unwrap(), 1000, Method::Auto);
        check("a whole product");
    };
    in_children(
        "tests::nvidia::driver::the_callers_context_is_kept",
        &[false, true],
        |_, _| (),
        run,
    );
}

#[test]
#[ignore = "needs an NVIDIA GPU"]
fn a_fault_loses_every_context() {
    let run = |&has_context: &bool| {
        let (check, gpu) = (caller(has_context), Context::cuda(0).wait().unwrap());
        let a = gpu.upload(&io::generate::<f32>("gen:grid5:16").unwrap()).unwrap();
        a.matmul(&a).wait().unwrap();
        assert_a_fault_loses_the_device(&check);
        let error = a.matmul(&a).wait().err();
        assert!(matches!(error, Some(Error::DeviceLost(_))), "{error:?}");
        drop((a, gpu));
        check("dropping a lost context");
    };
    in_children(
        "tests::nvidia::driver::a_fault_loses_every_context",
        &[false, true],
        |_, _| (),
        run,
    );
}

#[test]
#[ignore = "needs an NVIDIA GPU"]
fn transfers_keep_their_order() {
    assert_transfers_keep_their_order(&*open(BackendKind::Cuda, false));
}

/// No NVRTC knows the capability 7.6, so a card of 7.5 or later gets the PTX of 7.5.
#[test]
#[ignore = "needs an NVIDIA GPU"]
fn a_card_that_nvrtc_does_not_know_runs_ptx() {
    let cuda = crate::backend::cuda::open_as(&Default::default(), Some(76)).unwrap();
    assert!(cuda.info().driver().ends_with("compute_75"), "{}", cuda.info().driver());
    assert_core_cases::<f32>(&lowered(cuda.into()).unwrap(), &Semiring::PLUS_TIMES);
}
