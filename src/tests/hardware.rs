//! What other vendors' hardware and drivers do, through the [rig](super::rig).

use std::ops::RangeInclusive;

use super::contexts::{lowered, lowered_with_widths, open};
use super::rig::{Subgroups, rig_of};
use crate::backend::Variant;
use crate::primitives::copy::copy;
use crate::runtime::Job;
use crate::{BackendKind, Context, Csr, Error, Result, io};

/// A device that reports these widths and gives each pipeline what `choose` says.
fn with_subgroups(
    reported: RangeInclusive<u32>,
    choose: impl Fn(&Variant) -> Subgroups + Send + 'static,
) -> Context {
    let backend = open(BackendKind::Wgpu, false);
    let mut rig = rig_of(&backend).lock();
    rig.subgroups = Some(Box::new(choose));
    rig.refused = Some(Vec::new());
    drop(rig);
    lowered_with_widths(backend, Some(reported)).unwrap()
}

fn full(width: u32) -> Subgroups {
    Subgroups { width, present: width }
}

fn refused(gpu: &Context) -> Vec<&'static str> {
    rig_of(gpu.device().backend()).lock().refused.clone().unwrap()
}

#[test]
fn a_range_that_says_nothing_is_narrowed_to_the_true_width() {
    let gpu = with_subgroups(4..=64, |_| full(32));
    assert_eq!(gpu.device_info().subgroup_width(), Some(32..=32));
    assert_eq!((gpu.device().team_width(), refused(&gpu).len()), (32, 0));
}

#[test]
fn a_width_that_follows_the_workgroup_keeps_the_reported_range() {
    let gpu = with_subgroups(4..=64, |variant| full(variant.lanes / 8));
    assert_eq!(gpu.device_info().subgroup_width(), Some(4..=64));
}

#[test]
fn subgroups_that_are_not_full_in_one_size_of_workgroup_are_not_used() {
    let present = |variant: &Variant| if variant.lanes == 128 { 16 } else { 32 };
    let gpu =
        with_subgroups(32..=32, move |variant| Subgroups { width: 32, present: present(variant) });
    assert_eq!(gpu.device_info().subgroup_width(), None);
}

#[test]
fn pipelines_with_other_subgroups_than_the_self_test_give_the_right_matrix() {
    let gpu = with_subgroups(4..=64, |variant| match variant.kernel.name {
        "self_test" => full(32),
        name if name.starts_with("count") => full(8),
        name if name.starts_with("scan") => full(64),
        _ => Subgroups { width: 32, present: 16 },
    });
    assert_eq!(gpu.device_info().subgroup_width(), Some(32..=32));
    let host = io::generate("gen:rmat:6:4").unwrap();
    assert!(square(&gpu, &host).unwrap() == square(&Context::host(), &host).unwrap());
    for start in ["count", "scan", "fill"] {
        assert!(refused(&gpu).iter().any(|name| name.starts_with(start)), "{start}");
    }
}

fn square(gpu: &Context, host: &Csr<i32>) -> Result<Csr<i32>> {
    let a = gpu.upload(host)?;
    a.matmul(&a).wait()?.download().wait()
}

/// The pool's buffers hold the right answer from the first run, so only the proof can tell.
#[test]
fn a_dropped_submit_loses_the_device() {
    for dropped in 0..3 {
        let gpu = lowered(open(BackendKind::Wgpu, false)).unwrap();
        let add_three = || {
            let mut job = Job::new(gpu.device());
            let buffers = [job.zeroed_words(1)?, job.zeroed_words(1)?];
            for turn in 0..3 {
                copy(&mut job, (&buffers[turn % 2], 0), (&buffers[1 - turn % 2], 0), 1, 1)?;
                job.end_submit();
            }
            pollster::block_on(job.read_now(&buffers[1], 1))
        };
        assert_eq!(add_three().unwrap(), [3]);
        rig_of(gpu.device().backend()).lock().submits_before_drop = Some(dropped);
        for _ in 0..2 {
            assert!(matches!(add_three(), Err(Error::DeviceLost(_))), "submit {dropped}");
        }
    }
}

/// Values that differ all along, in several pieces and a remainder.
fn long_row(entries: u32) -> Csr<f32> {
    let values = (0..entries).map(|column| column as f32).collect();
    Csr::new(1, entries as usize, vec![0, entries], (0..entries).collect(), values).unwrap()
}

fn unlowered() -> Context {
    pollster::block_on(Context::on_backend(open(BackendKind::Wgpu, false), &Default::default()))
        .unwrap()
}

#[test]
fn uploads_of_any_size_share_the_ring_and_a_dropped_one_loses_the_device() {
    let gpu = unlowered();
    for entries in [300_001, 9_000_001, 400_003, 2_000_000] {
        let host = long_row(entries);
        assert!(gpu.upload(&host).unwrap().download().wait().unwrap() == host, "{entries}");
    }
    // The offsets go through the queue, and then the columns through the ring.
    for (gpu, submits) in [(gpu, 1), (unlowered(), 0)] {
        rig_of(gpu.device().backend()).lock().submits_before_drop = Some(submits);
        let outcome = gpu.upload(&long_row(300_001)).and_then(|a| a.download().wait());
        assert!(matches!(outcome, Err(Error::DeviceLost(_))));
    }
}

#[test]
fn exhausted_staging_memory_is_named_and_the_context_goes_on() {
    let (gpu, host) = (unlowered(), long_row(300_001));
    let (a, rig) = (gpu.upload(&host).unwrap(), rig_of(gpu.device().backend()));
    gpu.trim();
    rig.lock().has_no_staging = true;
    assert!(matches!(gpu.upload(&host), Err(Error::OutOfStagingMemory { .. })));
    assert!(matches!(a.download().wait(), Err(Error::OutOfStagingMemory { .. })));
    rig.lock().has_no_staging = false;
    assert!(a.download().wait().unwrap() == host);
}

/// Metal loses the device beyond 32 query sets, or 4,096 command buffers in a submit.
#[test]
fn a_long_timed_batch_goes_in_several_submits_and_times_every_launch() {
    let gpu = lowered(open(BackendKind::Wgpu, false)).unwrap();
    let mut job = Job::with(gpu.device(), None, true);
    let (from, to) = (job.zeroed_words(1).unwrap(), job.zeroed_words(1).unwrap());
    for _ in 0..2100 {
        copy(&mut job, (&from, 0), (&to, 0), 1, 0).unwrap();
    }
    let rig = rig_of(gpu.device().backend());
    rig.lock().submits_before_drop = Some(10);
    pollster::block_on(job.finish()).unwrap();
    assert_eq!(rig.lock().submits_before_drop, Some(7));
    let report = job.take_report();
    assert_eq!(report.kernels()[0].launches(), 2100);
    assert!(report.kernels()[0].time().is_some());
}

#[test]
#[ignore = "needs a faulty driver and then a good one"]
fn of_two_drivers_the_second_stands_in_unless_the_first_was_chosen() {
    let devices = crate::devices(BackendKind::Wgpu).wait().unwrap();
    assert!(matches!(Context::builder().device(0).open().wait(), Err(Error::FaultyDriver { .. })));
    assert_eq!(Context::open().wait().unwrap().device_info().driver(), devices[1].driver());
}
