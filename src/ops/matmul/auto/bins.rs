//! Which kernel takes which task. The rules are all built here, from the tuning table:
//! the device only matches tasks to them.
//!
//! The lane merge, the teams, the ranked bitmap, the expanding kernels and the shared counter trust their rules
//! for memory safety. The others take any task, and their rules only make them fast.

use super::kernels::{self, GROUP_SIZES};
use super::teams::{self, Tasks};
use crate::backend::Variant;
use crate::runtime::tuning::{Fill, LaneMerge, TEAM_LANES, Table, Teams, Tuned};
use crate::runtime::{Arguments, Job};
use crate::{Result, ScalarKind};

/// Bounds on a task. Its size is its products in the symbolic phase, which counts the entries of C,
/// and its entries in the numeric phase, which fills them.
#[derive(Clone, Copy)]
struct Rule {
    size: u32,
    products: u32,
    /// The entries in its row of A.
    length: u32,
    /// The columns from its first to its last.
    span: u32,
    /// Its span is at most its size times 2^sparsity.
    sparsity: u32,
    /// Its rows of B are at least this long on average.
    b_length: u32,
    /// And less than about 2^b_bits.
    b_bits: u32,
    /// It has less than about 2^repeat_bits products for each of its size.
    repeat_bits: u32,
    /// The symbolic phase found at most this many blocks of columns in it. `u32::MAX` also takes the
    /// tasks that were counted in another way.
    blocks: u32,
    takes_pieces: bool,
    /// Its kernel fills all the rows of a run at once.
    takes_runs: bool,
    /// 2^team_bits such tasks share a workgroup.
    team_bits: u32,
}

const ANY: Rule = Rule {
    size: u32::MAX,
    products: u32::MAX,
    length: u32::MAX,
    span: u32::MAX,
    sparsity: 31,
    b_length: 0,
    b_bits: 31,
    takes_pieces: true,
    takes_runs: false,
    repeat_bits: 31,
    blocks: u32::MAX,
    team_bits: 0,
};

impl Rule {
    /// The rule as the three quads that `choose_bin` reads.
    fn encode(&self, bin: u32) -> [[u32; 4]; 3] {
        let last_piece = if self.takes_pieces { u32::MAX } else { 0 };
        let most = [self.size, self.products, self.length, self.span];
        let ratios = [self.sparsity, self.b_length, self.b_bits, self.repeat_bits];
        [most, ratios, [last_piece, bin, self.takes_runs.into(), self.blocks]]
    }

    /// What keeps a team busy, and its workgroup short.
    fn for_team(teams: &Teams, lanes: u32, team_bits: u32) -> Self {
        let width = lanes >> team_bits;
        let steps = if team_bits == 0 { teams.lone_steps } else { teams.steps };
        Self {
            products: width * steps,
            length: steps,
            b_length: width.min(TEAM_LANES) / teams.idle,
            b_bits: if team_bits == 0 { ANY.b_bits } else { (width * teams.busy).ilog2() },
            takes_pieces: false,
            team_bits,
            ..ANY
        }
    }
}

/// A kernel, with a bin for each number of tasks that can share its workgroups, the most first.
struct Stage {
    variant: Variant,
    first_bin: u32,
    bins: u32,
    role: Role,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    /// A workgroup takes one task, or one group of small tasks.
    Plain,
    /// A lane takes one task.
    LaneMerge,
    /// Like `Plain`, but the next kernel can take its tasks too.
    Optional,
    /// It leaves the tasks that overflow its table to a later kernel.
    LeavesTasks,
    /// Like `Plain`, with more workgroups for the tasks that an earlier kernel left.
    TakesLeftovers,
}

/// A kernel that has tasks.
pub(super) struct BinLaunch {
    pub variant: Variant,
    pub workgroups: u32,
    pub arguments: Arguments,
    /// It has to wait for the kernels that may leave it tasks.
    pub takes_leftovers: bool,
}

/// The kernels that are worth their launches only on some operands.
#[derive(Clone, Copy)]
pub(super) struct Extras {
    /// Set where many rows are very short.
    pub lanes: Option<LaneMerge>,
    /// The number of rows, if they are many and those of B are alike, as in a mesh, where products repeat.
    pub team_rows: Option<u32>,
}

/// The kernels of one pass over the tasks. A task goes by the first rule that it meets.
#[derive(Default)]
pub(super) struct Bins {
    stages: Vec<Stage>,
    rules: Vec<[[u32; 4]; 3]>,
    /// An optional kernel with fewer tasks passes them on.
    few_tasks: u32,
    /// The most workgroups that are added for the tasks which a kernel leaves.
    leftover_workgroups: u32,
}

impl Bins {
    pub(super) fn for_counting(Extras { lanes, team_rows }: Extras, tuning: &Tuned) -> Self {
        let mut bins = Self {
            few_tasks: tuning.few_tasks,
            leftover_workgroups: tuning.binning.leftover_workgroups,
            ..Self::starting_with(lanes, 0)
        };
        if let Some(rows) = team_rows {
            let teams = &tuning.teams;
            let stage = bins.add_stage(teams::count(teams, Tasks::Listed), true);
            bins.stages[stage].role = Role::LeavesTasks;
            for team_bits in teams.divisions(TEAM_LANES, rows) {
                let size = if team_bits == 0 { ANY.size } else { teams.countable(team_bits) };
                bins.add_rule(stage, Rule { size, ..Rule::for_team(teams, TEAM_LANES, team_bits) });
            }
        }
        for (index, &shape) in tuning.counts.iter().enumerate() {
            let is_shared = index == 0;
            let stage = bins.add_stage(kernels::count(tuning, shape, is_shared), is_shared);
            // A piece's products are a guess until it is counted.
            let any = Rule { takes_pieces: !is_shared, ..ANY };
            for team_bits in (1..bins.stages[stage].bins).rev() {
                // Each task's slice of the table is at most half full.
                let (size, length) =
                    ((shape.slots / 2) >> team_bits, (2 * shape.lanes) >> team_bits);
                bins.add_rule(stage, Rule { size, length, team_bits, ..any });
            }
            bins.add_rule(stage, Rule { size: shape.slots / 4 * 3, ..any });
            bins.add_rule(
                stage,
                Rule {
                    span: shape.slots * 32,
                    products: shape.lanes * tuning.binning.lane_products / 4,
                    ..any
                },
            );
            let is_last = index + 1 == tuning.counts.len();
            bins.stages[stage].role = if is_last { Role::TakesLeftovers } else { Role::Optional };
        }
        bins
    }

    /// Has the teams count each run of B's rows once.
    pub(super) fn count_runs(&mut self, teams: &Teams) {
        for stage in self.stages.iter_mut().filter(|stage| stage.role == Role::LeavesTasks) {
            stage.variant = teams::count(teams, Tasks::Runs);
        }
    }

    pub(super) fn for_filling(
        Extras { lanes, team_rows }: Extras,
        has_runs: bool,
        tuning: &Tuned,
        kind: ScalarKind,
    ) -> Self {
        let mut bins = Self { few_tasks: tuning.few_fill_tasks, ..Self::starting_with(lanes, 1) };
        let (mut last_window, mut window_columns, mut last_hash) = (0, 0, 0);
        let fills = tuning.fills(kind);
        let mut last_expand = (0, 0);
        for (index, &fill) in fills.iter().enumerate() {
            match fill {
                Fill::Runs(_) if !has_runs => {}
                Fill::Teams(table) | Fill::Runs(table) => {
                    let Some(rows) = team_rows else { continue };
                    let takes_runs = matches!(fill, Fill::Runs(_));
                    let tasks = if takes_runs { Tasks::Runs } else { Tasks::Listed };
                    let stage = bins.add_stage(teams::fill(&tuning.teams, table, tasks), true);
                    for team_bits in tuning.teams.divisions(table.lanes, rows) {
                        let (size, span) = (table.entries(team_bits), table.span(team_bits));
                        let keys = (table.lanes * table.keys) >> team_bits;
                        let blocks = if takes_runs { keys } else { ANY.blocks };
                        let rule = Rule::for_team(&tuning.teams, table.lanes, team_bits);
                        bins.add_rule(stage, Rule { size, span, blocks, takes_runs, ..rule });
                    }
                }
                Fill::Expand { lanes, items } => {
                    let is_shared = fill.is_shared();
                    let stage = bins
                        .add_stage(kernels::fill_expand(lanes, items, is_shared, kind), is_shared);
                    for team_bits in (0..bins.stages[stage].bins).rev() {
                        // The spans of the tasks that share a workgroup must add up to less than 2^32.
                        let (length, span) = (lanes >> team_bits, u32::MAX >> team_bits);
                        let products = length * items;
                        bins.add_rule(stage, Rule { products, length, span, team_bits, ..ANY });
                    }
                    if is_shared {
                        continue;
                    }
                    last_expand = (stage, lanes);
                    if matches!(fills[index + 1], Fill::Expand { lanes: next, .. } if next > lanes)
                    {
                        bins.stages[stage].role = Role::Optional;
                    }
                }
                Fill::Ranked { lanes, items, columns, sums } => {
                    let variant =
                        kernels::fill_ranked(Table { lanes, items, slots: columns }, sums);
                    let stage = bins.add_stage(variant, false);
                    bins.add_rule(stage, Rule { span: columns, ..ANY });
                }
                Fill::Hash(shape) => {
                    if let (stage, length @ 1..) = std::mem::take(&mut last_expand) {
                        // It also takes several batches, and its scan counts them in 16 bits.
                        let (products, repeat_bits) = (u16::MAX.into(), tuning.binning.repeat_bits);
                        bins.add_rule(stage, Rule { products, length, repeat_bits, ..ANY });
                    }
                    last_hash = bins.add_stage(kernels::fill_hash(tuning, shape), false);
                    let products = shape.lanes * tuning.binning.lane_products;
                    bins.add_rule(last_hash, Rule { size: shape.slots / 2, products, ..ANY });
                }
                Fill::Window(shape) => {
                    last_window = bins.add_stage(kernels::fill_window(shape), false);
                    window_columns = shape.slots;
                    let (products, sparsity) = (
                        shape.lanes * tuning.binning.lane_products,
                        tuning.binning.window_sparsity,
                    );
                    bins.add_rule(last_window, Rule { length: 1, ..ANY });
                    bins.add_rule(
                        last_window,
                        Rule { span: shape.slots, products, sparsity, ..ANY },
                    );
                    bins.add_rule(
                        last_window,
                        Rule { sparsity: tuning.binning.dense_sparsity, ..ANY },
                    );
                }
            }
        }
        bins.add_rule(last_window, Rule { sparsity: tuning.binning.large_window_sparsity, ..ANY });
        bins.add_rule(
            last_window,
            Rule { span: tuning.binning.few_windows * window_columns, ..ANY },
        );
        bins.add_rule(last_hash, ANY);
        bins
    }

    fn starting_with(lanes: Option<LaneMerge>, pass: usize) -> Self {
        let mut bins = Self::default();
        if let Some(shape) = lanes {
            let stage = bins.add_stage(kernels::lane_merges(shape, true)[pass].clone(), false);
            bins.stages[stage].role = Role::LaneMerge;
            bins.add_rule(
                stage,
                Rule { products: shape.products, length: shape.ways, takes_pieces: false, ..ANY },
            );
        }
        bins
    }

    fn add_stage(&mut self, variant: Variant, is_shared: bool) -> usize {
        let first_bin = self.stages.last().map_or(0, |last| last.first_bin + last.bins);
        let bins = if is_shared { GROUP_SIZES.len() as u32 } else { 1 };
        self.stages.push(Stage { variant, first_bin, bins, role: Role::Plain });
        self.stages.len() - 1
    }

    fn add_rule(&mut self, stage: usize, rule: Rule) {
        let stage = &self.stages[stage];
        self.rules.push(rule.encode(stage.first_bin + stage.bins - 1 - rule.team_bits));
    }

    /// Adds what the kernels that bin tasks need.
    pub(super) fn bind(
        &self,
        job: &Job,
        arguments: Arguments,
        first_bin: u32,
    ) -> Result<Arguments> {
        let table = job.device.table(self.rules.as_flattened().concat())?;
        Ok(arguments
            .buffer("rules", &table)
            .word("rule_count", self.rules.len() as u32)
            .word("first_bin", first_bin))
    }

    /// For bins of these sizes, listed in order: each kernel that has tasks, with its workgroups and
    /// its arguments.
    pub(super) fn launches(self, sizes: &[u32], arguments: &Arguments) -> Vec<BinLaunch> {
        let Self { stages, few_tasks, leftover_workgroups, .. } = self;
        let (mut at_risk, mut passed_on) = (0, 0);
        stages
            .into_iter()
            .filter_map(move |stage| {
                let (earlier, rest) = sizes.split_at(stage.first_bin as usize);
                let (own, later) = rest.split_at(stage.bins as usize);
                let mut groups: Vec<u32> = own.iter().rev().copied().collect();
                let first_task = earlier.iter().sum::<u32>() - passed_on;
                groups[0] += std::mem::take(&mut passed_on);
                let tasks: u32 = groups.iter().sum();
                if stage.role == Role::Optional
                    && tasks < few_tasks
                    && later.iter().any(|&size| size > 0)
                {
                    passed_on = tasks;
                    return None;
                }
                at_risk += if stage.role == Role::LeavesTasks { tasks } else { 0 };
                let workgroups = match stage.role {
                    Role::LaneMerge => tasks.div_ceil(stage.variant.lanes),
                    Role::TakesLeftovers => tasks + at_risk.min(leftover_workgroups),
                    Role::Plain | Role::Optional | Role::LeavesTasks => {
                        groups.iter().zip(0..).map(|(tasks, bits)| tasks.div_ceil(1 << bits)).sum()
                    }
                };
                if workgroups == 0 {
                    return None;
                }
                Some(BinLaunch {
                    variant: stage.variant,
                    workgroups,
                    arguments: kernels::bind_tasks(arguments.clone(), first_task, &groups),
                    takes_leftovers: stage.role == Role::TakesLeftovers && at_risk > 0,
                })
            })
            .collect()
    }

    pub(super) fn variants(self) -> impl Iterator<Item = Variant> {
        self.stages.into_iter().map(|stage| stage.variant)
    }
}

/// Adds the sizes that `cut_row` aims its pieces at: those of the last kernel of each kind.
pub(super) fn bind_cuts(fills: &[Fill], arguments: Arguments) -> Arguments {
    fills.iter().fold(arguments, |arguments, fill| match *fill {
        Fill::Expand { lanes, .. } => arguments.word("expanded_length", lanes),
        Fill::Window(shape) => arguments.word("window_columns", shape.slots),
        _ => arguments,
    })
}

/// Each piece of a row but the first stands for at least this many products.
pub(super) fn least_piece(tuning: &Tuned) -> u32 {
    tuning.piece_products.min(tuning.binning.long_piece)
}
