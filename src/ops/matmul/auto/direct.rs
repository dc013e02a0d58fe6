//! Where the operands' longest rows show that every row of C is small, one kernel counts them all and
//! one fills them, with no analysis and no lists.

use super::super::part::Part;
use super::kernels;
use super::teams::{self, Tasks};
use crate::Result;
use crate::matrix::device_csr::DeviceCsr;
use crate::runtime::tuning::{Fill, LaneMerge, TEAM_LANES, TeamTable, Tuned};
use crate::runtime::{Arguments, Job};

/// What takes a row.
#[derive(Clone, Copy)]
pub(super) enum Direct {
    Lane(LaneMerge),
    /// The counting kernel has 2^team_bits teams, and the table can fill any of the rows.
    Team {
        team_bits: u32,
        table: TeamTable,
    },
}

impl Direct {
    pub(super) fn choose(part: &Part, tuning: &Tuned) -> Option<Self> {
        let (lanes, teams) = (lane_merge(part, tuning), &tuning.teams);
        let most = u32::try_from(part.most_products()).ok()?;
        if part.a.longest_row > part.max_length {
            return None;
        }
        if part.a.longest_row <= lanes.ways && most <= lanes.products {
            return Some(Self::Lane(lanes));
        }
        let typical = part.a.mean_length() * part.b.mean_length();
        let fills = |table: &TeamTable| {
            widths(part, tuning)
                .find(|&bits| most.min(part.b.cols) <= teams::fillable(*table, bits))
                .is_some_and(|bits| {
                    let width = TEAM_LANES >> bits;
                    let is_busy = width == teams.least_width
                        || part.b.mean_length() * f64::from(teams.idle) >= width.into();
                    is_busy && part.b.cols <= teams::widest_span(*table, bits)
                })
        };
        let table = tuning.fills(part.a.kind).into_iter().find_map(|fill| match fill {
            Fill::Teams(table) if fills(&table) => Some(table),
            _ => None,
        })?;
        let team_bits = widths(part, tuning).find(|&bits| most <= teams::countable(teams, bits))?;
        (typical * teams.direct_spread >= most.into()).then_some(Self::Team { team_bits, table })
    }

    pub(super) fn count(self, job: &mut Job, part: &Part, arguments: &Arguments) -> Result<()> {
        let (rows, teams) = (part.row_count(), job.device.tuning.teams);
        let arguments = arguments.clone().word("task_count", rows);
        let products = part.most_products() * u64::from(rows);
        match self {
            Self::Lane(lanes) => {
                let [count, _] = kernels::lane_merges(lanes, false);
                job.launch_long(&count, rows.div_ceil(lanes.lanes), &arguments, products)
            }
            Self::Team { team_bits, .. } => {
                let groups = rows.div_ceil(1 << team_bits);
                let turns = groups.div_ceil(teams.most_workgroups).max(1);
                let arguments = arguments.word("team_bits", team_bits).word("turns", turns);
                let count = teams::count(&teams, Tasks::EveryRow);
                job.launch_long(&count, groups.div_ceil(turns), &arguments, products)
            }
        }
    }

    pub(super) fn fill(
        self,
        job: &mut Job,
        part: &Part,
        (c, products): (&DeviceCsr, u64),
        arguments: Arguments,
    ) -> Result<()> {
        let (rows, tuning) = (part.row_count(), &job.device.tuning);
        let arguments = arguments.word("task_count", rows);
        let (fill, workgroups, arguments) = match self {
            Self::Lane(lanes) => {
                let [_, fill] = kernels::lane_merges(lanes, false);
                (fill, rows.div_ceil(lanes.lanes), arguments)
            }
            Self::Team { table, .. } => {
                // Another part may have made C's longest row.
                let most = part.most_products().min(c.longest_row.into()) as u32;
                let holds = |&bits: &u32| most <= teams::fillable(table, bits);
                let team_bits = widths(part, tuning).find(holds).unwrap_or(0);
                let fill = teams::fill(&tuning.teams, table, Tasks::EveryRow);
                (fill, rows.div_ceil(1 << team_bits), arguments.word("team_bits", team_bits))
            }
        };
        job.launch_long(&part.with_values(fill), workgroups, &arguments, products)
    }
}

/// The lane merge, with no more cursors than the part needs.
pub(super) fn lane_merge(part: &Part, tuning: &Tuned) -> LaneMerge {
    let ways = part.a.longest_row.clamp(1, tuning.lane_merge.ways).next_multiple_of(2);
    LaneMerge { ways, ..tuning.lane_merge }
}

/// The [`teams::divisions`] whose teams are wide enough for the rows of B.
fn widths(part: &Part, tuning: &Tuned) -> impl Iterator<Item = u32> + use<> {
    let (length, busy) = (part.b.mean_length(), tuning.teams.busy);
    teams::divisions(&tuning.teams, part.row_count())
        .filter(move |&bits| bits == 0 || length <= f64::from(busy * (TEAM_LANES >> bits)))
}
