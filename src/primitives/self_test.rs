//! Checks that a driver runs team operations and long loops as kernels need them to.

use std::sync::Arc;

use super::{LANES, TEAM, WORKGROUP};
use crate::Result;
use crate::backend::{Binding, Item, Kernel, Variant, source};
use crate::runtime::{Arguments, Device, Job};

const RESULTS: u32 = 7;
const MULTIPLIER: u32 = 0x9e37_79b1;

/// More than the 65,535 turns after which some versions of lavapipe leave a loop.
const TURNS: u32 = 70_000;

static SELF_TEST: Kernel = Kernel {
    name: "self_test",
    parameters: &[&["multiplier", "turns"]],
    bindings: &[&[Binding::write("results", Item::Word)]],
    constants: &[&[("RESULTS", RESULTS)]],
    sources: &[WORKGROUP, TEAM, source!("primitives/self_test")],
};

/// The smallest and the usual workgroup, since a driver may give them different subgroups.
pub(crate) fn variants() -> Vec<Variant> {
    vec![Variant::new(&SELF_TEST, 32), Variant::new(&SELF_TEST, LANES)]
}

/// What a driver got wrong.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Fault {
    Teams,
    Loops,
}

impl Fault {
    pub(crate) fn describe(self) -> &'static str {
        match self {
            Self::Teams => "its lanes do not exchange values correctly",
            Self::Loops => "it ends long loops early, which would give wrong results; update it",
        }
    }
}

/// Returns what the driver got wrong, if anything.
pub(crate) async fn find_fault(device: &Arc<Device>) -> Result<Option<Fault>> {
    let mut job = Job::new(device);
    let looped =
        (0..TURNS).fold(1u32, |state, turn| state.wrapping_mul(MULTIPLIER).wrapping_add(turn));
    for variant in variants() {
        let results = job.zeroed_words(variant.lanes * RESULTS)?;
        let arguments = Arguments::default()
            .buffer("results", &results)
            .word("multiplier", MULTIPLIER)
            .word("turns", TURNS);
        job.launch(&variant, 1, &arguments)?;
        let results = job.read_now(&results, variant.lanes * RESULTS).await?;
        let values: Vec<u32> =
            (0..variant.lanes).map(|lane| lane.wrapping_mul(MULTIPLIER) >> 24).collect();
        for (lane, results) in results.chunks(RESULTS as usize).enumerate() {
            let (team_results, loop_result) = results.split_at(RESULTS as usize - 1);
            if team_results != expected(&values, lane, device.team_width() as usize) {
                return Ok(Some(Fault::Teams));
            }
            if loop_result != [looped] {
                return Ok(Some(Fault::Loops));
            }
        }
    }
    Ok(None)
}

fn expected(values: &[u32], lane: usize, width: usize) -> [u32; RESULTS as usize - 1] {
    let team = |width: usize| values[lane / width * width..][..width].iter().copied();
    let greatest = values.iter().copied().fold(0, u32::max);
    let least = team(width).fold(u32::MAX, u32::min);
    [values[..lane].iter().sum(), values.iter().sum(), greatest, least, team(width / 2).sum(), 1]
}
