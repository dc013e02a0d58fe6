//! What the CUDA back end owes the process around it. `nvidia::driver` holds a card to these claims,
//! and `faked` holds a stand-in for the driver to them.

#[cfg(target_os = "linux")]
mod faked;

use std::process::Command;
use std::ptr::null_mut;

use cudarc::driver::{result, sys};

use super::contexts::open;
use crate::backend::{
    self, Backend, Batch, Binding, Buffer, Item, Kernel, Launch, Outcome, PIECE_BYTES, Pipeline,
    Source, Variant,
};
use crate::runtime::Device;
use crate::{BackendKind, Error, Pending};

/// Marks a child process, and says which case it is to run.
const CASE: &str = "WGSPARSE_CHILD_CASE";

/// Runs each case in a process of its own, whose driver starts afresh. `test` is the caller's path.
pub fn in_children<T>(test: &str, cases: &[T], prepare: impl Fn(&T, &mut Command), run: fn(&T)) {
    if let Ok(case) = std::env::var(CASE) {
        return run(&cases[case.parse::<usize>().unwrap()]);
    }
    for (number, case) in cases.iter().enumerate() {
        let mut child = Command::new(std::env::current_exe().unwrap());
        child.args([test, "--exact", "--include-ignored"]).env(CASE, number.to_string());
        prepare(case, &mut child);
        let output = child.output().unwrap();
        let text = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
        assert!(output.status.success() && text.contains(" 1 passed"), "case {number}:\n{text}");
    }
}

/// Each workgroup stores a word, one byte on from the last one's. So a second workgroup is a fault.
static STORE: Kernel = Kernel {
    name: "store",
    parameters: &[],
    bindings: &[&[Binding::write("words", Item::Word)]],
    constants: &[],
    sources: &[Source::new(
        "store",
        "fn run(workgroup: u32) { words[0] = 0u; }\n",
        "DEVICE void Kernel::run(u32 workgroup) {
            *(volatile u32*)((char*)words + workgroup) = 7u;
        }\n",
    )],
};

fn compile_store(cuda: &dyn Backend) -> crate::Result<Pipeline> {
    cuda.compile(&Device::specialise(cuda.info(), &Variant::new(&STORE, 32)))
}

/// A timed batch that clears two words, stores, and reads three.
fn store(pipeline: &Pipeline, buffer: &Buffer, workgroups: u32) -> Batch {
    let launch = Launch {
        pipeline: pipeline.clone(),
        workgroups,
        buffers: vec![buffer.clone()],
        // The number of workgroups, in one slice.
        parameters: vec![workgroups, 1, 0],
        prepared: None,
    };
    let clear = backend::Command::Clear { buffer: buffer.clone(), bytes: 8 };
    let commands = vec![clear, backend::Command::Launch(launch)];
    Batch { commands, reads: vec![(buffer.clone(), 0..12)], is_timed: true }
}

/// Gives this thread a context of another library's, or none. Returns the check that it still has it.
pub fn caller(has_context: bool) -> impl Fn(&str) {
    result::init().unwrap();
    let mut context = null_mut();
    if has_context {
        type Create = unsafe extern "C" fn(*mut sys::CUcontext, u32, i32) -> sys::CUresult;
        // SAFETY: this is the function's type in cuda.h, and it writes one handle.
        let status =
            unsafe { sys::culib().get::<Create>("cuCtxCreate_v2").unwrap()(&mut context, 0, 0) };
        status.result().unwrap();
    }
    move |step| {
        let current = result::ctx::get_current().unwrap().unwrap_or(null_mut());
        assert_eq!(current, context, "after {step}");
    }
}

/// Makes every call and every drop of the back end. Returns the words that its launch left.
pub fn assert_context_is_kept(check: &impl Fn(&str)) -> Vec<u32> {
    let cuda = open(BackendKind::Cuda, false);
    check("opening");
    let buffer = cuda.allocate(64).unwrap();
    assert!(matches!(cuda.allocate(1 << 40), Err(Error::OutOfDeviceMemory { .. })));
    check("allocating");
    cuda.write(&buffer, 0, bytemuck::cast_slice(&[1u32, 2, 3])).unwrap();
    check("writing");
    let pipeline = compile_store(&*cuda).unwrap();
    check("compiling");
    let submit = || cuda.submit(&store(&pipeline, &buffer, 1)).unwrap();
    let pending = submit();
    check("submitting");
    drop(pending);
    check("dropping a wait");
    pollster::block_on(submit()).unwrap();
    let outcome = submit().wait().unwrap();
    check("waiting");
    assert_eq!(outcome.times.len(), 1);
    let words = bytemuck::pod_collect_to_vec(&outcome.reads.copied().unwrap()[0]);
    drop(cuda);
    drop(outcome);
    check("dropping pinned memory");
    drop(pipeline);
    check("dropping a pipeline");
    drop(buffer);
    check("dropping the last buffer");
    let (mut flags, mut is_active) = (0, 1);
    // SAFETY: the call writes two integers.
    unsafe { sys::cuDevicePrimaryCtxGetState(0, &mut flags, &mut is_active) }.result().unwrap();
    assert_eq!(is_active, 0, "the primary context was not released");
    words
}

/// Sends five pieces up and reads them back in every way, with waits that are dropped or come late.
pub fn assert_transfers_keep_their_order(cuda: &dyn Backend) {
    // A prime period shows a piece in the wrong place.
    let bytes = Vec::from_iter(0..251).repeat((4 * PIECE_BYTES + (2 << 20)) / 251 / 4 * 4);
    let buffer = cuda.allocate(bytes.len() as u64).unwrap();
    cuda.write(&buffer, 0, &bytes).unwrap();
    let read = |ranges: &[[usize; 2]]| {
        let reads = ranges.iter().map(|&[start, end]| (buffer.clone(), start as u64..end as u64));
        cuda.submit(&Batch { reads: reads.collect(), ..Batch::default() }).unwrap()
    };
    let check = |pending: Pending<Outcome>, ranges: &[[usize; 2]]| {
        let expected = ranges.iter().map(|&[start, end]| &bytes[start..end]);
        assert!(pending.wait().unwrap().reads.copied().unwrap().iter().eq(expected), "{ranges:?}");
    };
    let (small, all) = ([[4, 12], [8, 8], [100, 400]], [[0, 4], [0, bytes.len()]]);
    let piece = [[PIECE_BYTES + 4, 2 * PIECE_BYTES + 4]];
    drop(read(&[[0, PIECE_BYTES]]));
    [&piece[..], &small, &all].into_iter().for_each(|ranges| check(read(ranges), ranges));

    let early = Vec::from_iter((0..8).map(|_| read(&small)));
    cuda.write(&buffer, 0, &[0; 400]).unwrap();
    early.into_iter().rev().for_each(|pending| check(pending, &small));
    drop(read(&piece));
}

/// Ends the primary context with a misaligned store.
pub fn assert_a_fault_loses_the_device(check: &impl Fn(&str)) {
    let cuda = open(BackendKind::Cuda, false);
    let (pipeline, buffer) = (compile_store(&*cuda).unwrap(), cuda.allocate(64).unwrap());
    let run = |workgroups| cuda.submit(&store(&pipeline, &buffer, workgroups))?.wait();
    run(1).unwrap();
    for (call, error) in [
        ("the fault", run(2).err()),
        ("submit", run(1).err()),
        ("allocate", cuda.allocate(64).err()),
        ("write", cuda.write(&buffer, 0, &[0; 4]).err()),
        ("compile", compile_store(&*cuda).err()),
    ] {
        assert!(matches!(error, Some(Error::DeviceLost(_))), "{call}: {error:?}");
    }
    check("the fault");
    drop((cuda, pipeline, buffer));
    check("dropping a lost device");
}
