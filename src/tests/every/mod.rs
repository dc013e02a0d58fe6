//! Claims that hold of every operation, each checked on one table of them all.

mod operands;
mod operations;
pub mod watched;

use std::sync::Barrier;

use operands::{Host, Resident};
use operations::{OPERATIONS, Operation};
use watched::{Fault, watch};

use super::catalogue::noise;
use super::check::map;
use super::contexts::{STOCK, host_device};
use crate::{Context, Csr, Error, Result};

/// Operands on a device, with the reference's answer to each operation.
struct Bench {
    gpu: Context,
    host: Host,
    resident: Resident,
    expected: Vec<Csr<f32>>,
}

impl Bench {
    /// A seed picks the formats.
    fn new(gpu: &Context, host: Host, seed: Option<u64>) -> Self {
        let expected = OPERATIONS.iter().map(|op| (op.on_host)(&host).unwrap()).collect();
        Self { gpu: gpu.clone(), resident: host.upload(gpu, seed), host, expected }
    }

    fn run(&self, op: &Operation) -> Result<Csr<f32>> {
        (op.on_device)(&self.gpu, &self.host, &self.resident)
    }

    #[track_caller]
    fn assert_right(&self, index: usize, when: &str) {
        let op = &OPERATIONS[index];
        let found = self.run(op).unwrap_or_else(|error| panic!("{}, {when}: {error}", op.name));
        assert_eq!(found, self.expected[index], "{}, {when}", op.name);
    }
}

/// `few` on a software device.
fn effort(gpu: &Context, few: u32, many: u32) -> u32 {
    if gpu.device_info().is_software() { few } else { many }
}

pub fn random_operands_give_the_references_answers(gpu: &Context) {
    let default = effort(gpu, 16, 200);
    let seeds = std::env::var("WGSPARSE_SEEDS").map_or(default, |seeds| seeds.parse().unwrap());
    for seed in 0..seeds.into() {
        let bench = Bench::new(gpu, Host::random(seed), Some(seed));
        (0..OPERATIONS.len()).for_each(|index| bench.assert_right(index, &format!("seed {seed}")));
    }
}

/// The rows are as long as the context's bindings allow, up to 4,096 repeats.
pub fn sums_keep_their_bits(gpu: &Context) {
    let repeats = (gpu.device_info().max_binding_bytes() >> 11).min(4096) as u32;
    let bench = Bench::new(gpu, Host::cancelling(repeats), None);
    for op in OPERATIONS {
        let bits = || map(&bench.run(op).unwrap(), f32::to_bits);
        let first = bits();
        assert!((1..effort(gpu, 3, 100)).all(|_| bits() == first), "{}", op.name);
    }
}

/// Each call of the fault's kind fails in turn. The operation is right or out of memory, holds nothing
/// afterwards, and is right the next time.
fn assert_survives(gpu: &Context, fault: Fault) {
    let (gpu, backend) = watch(gpu);
    let bench = Bench::new(&gpu, Host::small(), None);
    let held = || {
        // The rules of the bins stay with the context until a submit fails.
        gpu.device().forget_buffers();
        backend.held_bytes()
    };
    let before = held();
    for (index, op) in OPERATIONS.iter().enumerate() {
        let (mut faults, mut errors) = (0, 0);
        for call in 0.. {
            let Some(outcome) = backend.failing(fault, call, || bench.run(op)) else { break };
            let when = format!("{fault:?} at call {call}");
            faults += 1;
            match outcome {
                Ok(found) => assert_eq!(found, bench.expected[index], "{}, {when}", op.name),
                Err(Error::OutOfDeviceMemory { .. }) => errors += 1,
                Err(error) => panic!("{}, {when}: {error}", op.name),
            }
            bench.assert_right(index, &format!("after {when}"));
            assert_eq!(held(), before, "{} leaks, {when}", op.name);
        }
        // A single fault may be overcome.
        assert!(
            faults > 0 && (errors > 0 || fault != Fault::Exhaustion),
            "{} never failed",
            op.name
        );
        assert_eq!(held(), before, "{} leaks", op.name);
    }
}

pub fn any_allocation_may_fail(gpu: &Context) {
    assert_survives(gpu, Fault::Allocation);
}

pub fn memory_may_run_out_at_any_point(gpu: &Context) {
    assert_survives(gpu, Fault::Exhaustion);
}

pub fn any_write_or_submit_may_fail(gpu: &Context) {
    assert_survives(gpu, Fault::Transfer);
}

/// Also those that were lent at the time, which may be the ones that a browser refused.
pub fn a_failed_submit_frees_every_buffer(gpu: &Context) {
    let (gpu, backend) = watch(gpu);
    for fault in [Fault::Transfer, Fault::LateSubmit] {
        let bench = Bench::new(&gpu, Host::small(), None);
        let product = || bench.resident.a.matmul(&bench.resident.b).wait();
        product().unwrap();
        assert!(backend.failing(fault, 1, product).unwrap().is_err());
        drop(bench);
        assert_eq!(backend.held_bytes(), 0, "{fault:?}");
    }
}

pub fn eight_threads_share_a_context(gpu: &Context) {
    let (bench, start) = (Bench::new(gpu, Host::small(), Some(1)), Barrier::new(8));
    let work = |thread: usize| {
        start.wait();
        for turn in 0..effort(gpu, 1, 20) as usize * OPERATIONS.len() {
            bench.assert_right((5 * thread + turn) % OPERATIONS.len(), "on eight threads");
        }
    };
    std::thread::scope(|scope| (0..8).for_each(|thread| drop(scope.spawn(move || work(thread)))));
}

pub fn ten_thousand_operations_leave_memory_flat(gpu: &Context) {
    let (gpu, backend) = watch(gpu);
    let benches = [None, Some(1), Some(2)].map(|seed| Bench::new(&gpu, Host::small(), seed));
    let most_held = |turns: std::ops::Range<u64>| {
        let held = turns.map(|turn| {
            let draw = noise(turn) as usize;
            benches[draw % 3].assert_right(draw / 3 % OPERATIONS.len(), &format!("turn {turn}"));
            backend.held_bytes()
        });
        held.max().unwrap()
    };
    let (early, late) = (most_held(0..1000), most_held(1000..10_000));
    assert!(late <= early + early / 20, "{early} bytes grew to {late}");
    drop(benches);
    gpu.device().forget_buffers();
    assert_eq!(backend.held_bytes(), 0);
}

pub fn operands_of_another_context_are_refused(gpu: &Context) {
    let bench = Bench::new(gpu, Host::small(), None);
    let (own, foreign) = (&bench.resident, bench.host.upload(&STOCK, None));
    // Each has the operands of `own`, but for those that the operations take second.
    let mixed = Resident {
        a: own.a.clone(),
        u: own.u.clone(),
        graph: own.graph.clone(),
        ..foreign.clone()
    };
    let masked = Resident { mask: foreign.mask, ..own.clone() };
    let refused = |resident| {
        let run = |op: &&Operation| (op.on_device)(gpu, &bench.host, resident);
        let names = OPERATIONS.iter().filter(|op| op.name != "to_dense");
        Vec::from_iter(
            names.filter(|op| matches!(run(op), Err(Error::WrongContext))).map(|op| op.name),
        )
    };
    assert_eq!(refused(&masked), ["mask", "bucketed dot by value", "complement"]);
    assert_eq!(
        refused(&mixed).join(", "),
        "matmul, row merge, matmul of transposes, panels, matmul_from_host, mask, bucketed dot by \
         value, complement, top_k, threshold, plan, matmul_dense, spmm of a transpose, \
         steps, chain, gram, gram by dense vectors, gram panels, dot, row_dots, \
         live_triplets, union, intersection, scale_rows, scale_columns, subtract, \
         subtract_plan, steps of values, evaluate"
    );
}

#[test]
fn a_device_that_is_destroyed_during_a_product_is_lost_to_every_operation() {
    let (device, queue) = host_device(false);
    let (gpu, backend) = watch(&Context::from_wgpu(device.clone(), queue).wait().unwrap());
    let bench = Bench::new(&gpu, Host::small(), None);
    // The product has been counted by then, and not filled.
    let mut submits = 0;
    backend.before_each_submit(move || {
        submits += 1;
        if submits == 2 {
            device.destroy();
        }
    });
    let product = bench.resident.a.matmul(&bench.resident.b).wait();
    assert!(matches!(product, Err(Error::DeviceLost(_))), "{product:?}");
    for op in OPERATIONS {
        let outcome = bench.run(op);
        assert!(matches!(outcome, Err(Error::DeviceLost(_))), "{}: {outcome:?}", op.name);
    }
}
