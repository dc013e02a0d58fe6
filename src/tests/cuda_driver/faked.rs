//! The back end on drivers and cards that are not here, with the real NVRTC 12 and 13.

use std::io::Write;
use std::process::{Command, Stdio};

use super::{
    assert_a_fault_loses_the_device, assert_context_is_kept, assert_transfers_keep_their_order,
    caller, in_children,
};
use crate::backend::{Batch, PIECE_BYTES};
use crate::tests::contexts::open;
use crate::{BackendKind, Context, Error};

/// What fake.c is built with.
#[derive(Clone, Copy)]
struct Fake {
    version: u32,
    capability: u32,
    fault: u32,
}

const fn fake(version: u32, capability: u32) -> Fake {
    Fake { version, capability, fault: 0 }
}

fn on_fakes<T>(test: &str, cases: &[(Fake, T)], run: fn(&(Fake, T))) {
    let folder = tempfile::tempdir().unwrap();
    let prepare = |(fake, _): &(Fake, T), child: &mut Command| {
        let mut compiler = Command::new("cc")
            .args(["-shared", "-fPIC", "-xc", "-", "-o", "libcuda.so"])
            .arg(format!("-DVERSION={}", fake.version))
            .arg(format!("-DCAPABILITY={}", fake.capability))
            .arg(format!("-DFAULT={}", fake.fault))
            .current_dir(&folder)
            .stdin(Stdio::piped())
            .spawn()
            .unwrap();
        compiler.stdin.take().unwrap().write_all(include_bytes!("fake.c")).unwrap();
        assert!(compiler.wait().unwrap().success());
        child.env("LD_LIBRARY_PATH", folder.path());
    };
    in_children(&format!("tests::cuda_driver::faked::{test}"), cases, prepare, run);
}

#[test]
#[ignore = "needs NVRTC 12 and 13, outside the library path"]
fn each_driver_and_card_gets_an_nvrtc_that_fits_and_keeps_the_callers_context() {
    let cases = [
        (fake(12000, 90), ("NVRTC 12.", "sm_90", false)),
        (fake(13000, 90), ("NVRTC 13.", "sm_90", true)),
        (fake(13000, 61), ("NVRTC 12.", "sm_61", false)),
        (fake(12090, 200), ("NVRTC 12.", "compute_", true)),
    ];
    let test = "each_driver_and_card_gets_an_nvrtc_that_fits_and_keeps_the_callers_context";
    on_fakes(test, &cases, |&(_, (nvrtc, target, has_context))| {
        let check = caller(has_context);
        let driver = open(BackendKind::Cuda, false).info().driver().to_owned();
        assert!(driver.contains(nvrtc) && driver.contains(target), "{driver}");
        assert_eq!(assert_context_is_kept(&check), [0, 0, 3]);
    });
}

#[test]
#[ignore = "needs NVRTC 12 and 13, outside the library path"]
fn a_driver_or_card_that_no_nvrtc_fits_is_unavailable() {
    let cases = [(fake(11080, 80), "is for CUDA 11.8"), (fake(13000, 35), "too new for this card")];
    on_fakes("a_driver_or_card_that_no_nvrtc_fits_is_unavailable", &cases, |(_, cause)| {
        let opened = Context::cuda(0).wait();
        assert!(matches!(&opened, Err(Error::Unavailable(it)) if it.contains(cause)), "{opened:?}");
    });
}

#[test]
#[ignore = "needs NVRTC, outside the library path"]
fn pinned_memory_is_bounded_and_its_lack_is_named_with_the_real_nvrtc() {
    let test = "pinned_memory_is_bounded_and_its_lack_is_named_with_the_real_nvrtc";
    on_fakes(test, &[(fake(12000, 90), ())], |_| {
        let (check, cuda) = (caller(true), open(BackendKind::Cuda, false));
        // SAFETY: these are `size_t` variables of fake.c, which only this thread's calls use.
        let variable =
            |name| unsafe { *cudarc::driver::sys::culib().get::<*mut usize>(name).unwrap() };
        // SAFETY: as above.
        let pinned_bytes = || unsafe { variable("pinned_bytes").read() };
        // SAFETY: as above.
        let limit_to = |bytes| unsafe { variable("pinned_limit").write(bytes) };

        limit_to(4 * PIECE_BYTES + (1 << 20));
        assert_transfers_keep_their_order(&*cuda);
        assert!(pinned_bytes() > 0);
        cuda.trim();
        assert_eq!(pinned_bytes(), 0);

        let buffer = cuda.allocate(2 << 20).unwrap();
        let batch = Batch { reads: vec![(buffer.clone(), 0..4)], ..Batch::default() };
        let both = || [cuda.write(&buffer, 0, &vec![1; 2 << 20]).err(), cuda.submit(&batch).err()];
        limit_to(0);
        assert!(both().iter().all(|it| matches!(it, Some(Error::OutOfStagingMemory { .. }))));
        limit_to(usize::MAX);
        assert!(both().iter().all(Option::is_none));
        check("transfers");
    });
}

#[test]
#[ignore = "needs NVRTC, outside the library path"]
fn any_error_that_sticks_loses_the_device_with_the_real_nvrtc() {
    // A misaligned address, and the unknown error.
    let cases = [716, 999].map(|fault| (Fake { fault, ..fake(13000, 90) }, ()));
    on_fakes("any_error_that_sticks_loses_the_device_with_the_real_nvrtc", &cases, |_| {
        assert_a_fault_loses_the_device(&caller(true));
    });
}
