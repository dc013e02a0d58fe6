//! The methods, after K. Sopyła's kernels, that intersect two sparse rows for each cell.

use super::finish::FINISH;
use super::problem::{K, Panel, Problem};
use crate::backend::{Binding, Item, Kernel, Source, Variant, source};
use crate::matrix::device_csr::DeviceCsr;
use crate::matrix::roles::{A, B, LEFT, RIGHT};
use crate::primitives::{LANES, TEAM};
use crate::runtime::tuning::Tuned;
use crate::runtime::{Device, Job};
use crate::{Result, ScalarKind};

pub(super) const STORE: Source = source!("gram/store")
    .needs(&[TEAM, LEFT, FINISH])
    .parameters(&[&[K.first, K.stride, "rows", "cols", "team_bits"]])
    .bindings(&[&[Binding::write(K.values, Item::Value)]])
    .flags(&["IN_TEAMS"]);

const Y_ROW: Source = source!("gram/y_row", cuda).needs(&[RIGHT]).bindings(&[&B.read()]);
const MERGE: Source = source!("gram/merge", cuda).needs(&[LEFT, Y_ROW]).bindings(&[&A.read()]);
const SEARCH: Source =
    source!("gram/search", cuda).needs(&[LEFT, Y_ROW, STORE]).bindings(&[&A.read()]);
const UNCACHED: Source = source!("gram/uncached", cuda);
const CACHED: Source = source!("gram/cached", cuda);

/// How the cells are shared among workgroups.
#[derive(Clone, Copy)]
enum Grid {
    /// Row after row, so many cells to each lane or team.
    Cells(u32),
    /// In tiles, around a cache.
    Tiles,
}

pub(super) struct Classic {
    kernel: Kernel,
    grid: Grid,
    in_teams: bool,
}

macro_rules! classic {
    ($name:literal, $dot:expr, $run:expr, $grid:expr, in_teams: $in_teams:literal) => {
        Classic {
            kernel: Kernel {
                name: $name,
                parameters: &[&["tile_rows"]],
                bindings: &[],
                constants: &[&[("IN_TEAMS", $in_teams as u32)]],
                sources: &[STORE, $dot, $run],
            },
            grid: $grid,
            in_teams: $in_teams,
        }
    };
}

pub(super) static PAIR_MERGE: Classic =
    classic!("gram_merge", MERGE, UNCACHED, Grid::Cells(1), in_teams: false);
pub(super) static PAIR_MERGE_CACHED: Classic =
    classic!("gram_merge_cached", MERGE, CACHED, Grid::Tiles, in_teams: false);
pub(super) static TEAM_SEARCH: Classic =
    classic!("gram_search", SEARCH, UNCACHED, Grid::Cells(1), in_teams: true);
pub(super) static TEAM_SEARCH_CACHED: Classic =
    classic!("gram_search_cached", SEARCH, CACHED, Grid::Tiles, in_teams: true);
pub(super) static TEAM_SEARCH_PAIRED: Classic = classic!("gram_search_paired", SEARCH, source!("gram/paired", cuda), Grid::Cells(2), in_teams: true);

/// The width of a team that strides over rows of `x`.
pub(super) fn team_width(device: &Device, x: &DeviceCsr) -> u32 {
    let lanes = (x.mean_length() as u32).div_ceil(device.tuning.classic_gram.lane_entries);
    lanes.clamp(2, device.team_width()).next_power_of_two()
}

impl Classic {
    fn variant(&'static self, tuning: &Tuned, kind: ScalarKind) -> Variant {
        let cache = match self.grid {
            Grid::Cells(_) => 0,
            Grid::Tiles => tuning.classic_gram.cache_bytes / (4 + kind.bytes() as u32),
        };
        Variant::new(&self.kernel, LANES)
            .constant("CACHE", cache)
            .constant("STRIP", tuning.classic_gram.strip)
    }

    pub(super) fn fill(
        &'static self,
        job: &mut Job,
        problem: &Problem,
        panel: &Panel,
    ) -> Result<()> {
        let (x, y, k) = (&problem.x, &problem.y, &panel.k);
        let width = if self.in_teams { team_width(&job.device, x) } else { 1 };
        let tuning = job.device.tuning.classic_gram;
        let tile_rows = tuning.tile_rows.max(LANES / width);
        let workgroups = match self.grid {
            Grid::Cells(cells) => (k.rows * k.cols.div_ceil(cells)).div_ceil(LANES / width),
            Grid::Tiles => k.rows.div_ceil(tile_rows) * k.cols.div_ceil(tuning.strip),
        };
        let x_steps = problem.most_x_entries(panel) * u64::from(k.cols);
        let steps = match self.in_teams {
            true => x_steps.saturating_mul((y.mean_length() as u64 + 2).ilog2().into()),
            false => x_steps + u64::from(y.nnz) * u64::from(k.rows),
        };
        let steps = steps.saturating_add(u64::from(k.rows * k.cols) * u64::from(width));
        let arguments =
            problem.arguments(panel).word("team_bits", width.ilog2()).word("tile_rows", tile_rows);
        let variant = problem.finish.specialise(self.variant(&job.device.tuning, x.kind));
        job.launch_long(&variant, workgroups, &arguments, steps)
    }
}

pub(super) fn variants(tuning: &Tuned, kind: ScalarKind) -> Vec<Variant> {
    [&PAIR_MERGE, &PAIR_MERGE_CACHED, &TEAM_SEARCH, &TEAM_SEARCH_CACHED, &TEAM_SEARCH_PAIRED]
        .map(|method| method.variant(tuning, kind))
        .into()
}
