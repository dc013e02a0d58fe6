//! Checks that a driver runs team operations and long loops as kernels need them to.

use std::ops::RangeInclusive;
use std::sync::Arc;

use super::{LANES, TEAM, WORKGROUP};
use crate::backend::{Binding, Item, Kernel, Variant, source};
use crate::runtime::{Arguments, Device, Job};
use crate::{DeviceInfo, Result, ScalarKind, Semiring};

/// A lane's results: those of the team operations, then its subgroup's width and the loop's end.
const RESULTS: u32 = TEAM_RESULTS as u32 + 2;
const TEAM_RESULTS: usize = 10;
const MULTIPLIER: u32 = 0x9e37_79b1;

/// More than the 65,535 turns after which some versions of lavapipe leave a loop.
const TURNS: u32 = 70_000;

/// Every size that a kernel can have, since a driver may give each other subgroups.
const WORKGROUPS: [u32; 4] = [32, 64, 128, 256];

static SELF_TEST: Kernel = Kernel {
    name: "self_test",
    parameters: &[&["multiplier", "turns"]],
    bindings: &[&[Binding::write("results", Item::Word)]],
    constants: &[&[("RESULTS", RESULTS)]],
    sources: &[WORKGROUP, TEAM, source!("primitives/self_test")],
};

/// With the widest float that the device shuffles.
fn variant(info: &DeviceInfo, lanes: u32) -> Variant {
    let kind = if info.has_f64 { ScalarKind::F64 } else { ScalarKind::F32 };
    Variant::new(&SELF_TEST, lanes).scalar(kind).semiring(&Semiring::PLUS_TIMES)
}

pub(crate) fn variants(info: &DeviceInfo) -> Vec<Variant> {
    WORKGROUPS.map(|lanes| variant(info, lanes)).into()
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

/// The width of the subgroups in a usual workgroup, if they are full.
pub(crate) async fn measure_width(device: &Arc<Device>) -> Result<Option<RangeInclusive<u32>>> {
    let width = run(device, &[variant(&device.info, LANES)], 0).await?[0][TEAM_RESULTS];
    Ok((width != 0).then_some(width..=width))
}

/// Returns what the driver got wrong, if anything.
pub(crate) async fn find_fault(device: &Arc<Device>) -> Result<Option<Fault>> {
    let looped =
        (0..TURNS).fold(1u32, |state, turn| state.wrapping_mul(MULTIPLIER).wrapping_add(turn));
    let widths = device.info.subgroup_width().unwrap_or(0..=0);
    for results in run(device, &variants(&device.info), TURNS).await? {
        let lanes = results.chunks(RESULTS as usize);
        let values: Vec<u32> =
            (0..lanes.len() as u32).map(|lane| lane.wrapping_mul(MULTIPLIER) >> 24).collect();
        for (lane, results) in lanes.enumerate() {
            if results[..TEAM_RESULTS] != expected(&values, lane, device.team_width() as usize)
                || !widths.contains(&results[TEAM_RESULTS])
            {
                return Ok(Some(Fault::Teams));
            }
            if lane == 0 && results[TEAM_RESULTS + 1] != looped {
                return Ok(Some(Fault::Loops));
            }
        }
    }
    Ok(None)
}

/// The results of one workgroup of each variant.
async fn run(device: &Arc<Device>, variants: &[Variant], turns: u32) -> Result<Vec<Vec<u32>>> {
    let (mut job, mut tickets) = (Job::new(device), Vec::new());
    for variant in variants {
        let results = job.zeroed_words(variant.lanes * RESULTS)?;
        let arguments = Arguments::default()
            .buffer("results", &results)
            .word("multiplier", MULTIPLIER)
            .word("turns", turns);
        job.launch(variant, 1, &arguments)?;
        tickets.push(job.read(&results, 0..variant.lanes * RESULTS));
    }
    job.finish().await?;
    Ok(tickets.into_iter().map(|ticket| job.redeem(ticket)).collect())
}

fn expected(values: &[u32], lane: usize, width: usize) -> [u32; TEAM_RESULTS] {
    let team = |width: usize| &values[lane / width * width..][..width];
    let greatest = values.iter().copied().fold(0, u32::max);
    let least = team(width).iter().copied().fold(u32::MAX, u32::min);
    let walked = |value: u32| (0..value % 7).fold(value, |state, _| state.wrapping_mul(MULTIPLIER));
    let rounds = (1..=least % 5).map(|left| team(width)[left as usize % width] + left);
    [
        values[..lane].iter().sum(),
        values.iter().sum(),
        greatest,
        least,
        team(width / 2).iter().sum(),
        1,
        team(width)[values[lane] as usize % width],
        1,
        walked(values[lane ^ (width - 1)]),
        rounds.sum(),
    ]
}
