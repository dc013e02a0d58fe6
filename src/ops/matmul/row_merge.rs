//! The row merge, after RMerge (Gremse and others) as ViennaCL has it.
//!
//! The analysis gives each block of rows a team width and scratch for the products of its two-level
//! rows. Blocks then run in waves that share one bounded scratch buffer.

use super::part::{Part, ROW_ENTRIES};
use crate::Result;
use crate::backend::{Binding, Item, Kernel, Source, Variant, source};
use crate::matrix::device_csr::DeviceCsr;
use crate::matrix::roles::{A, B, C, LEFT, RIGHT};
use crate::primitives::bands::Right;
use crate::primitives::totals::{self, TALLY, wide};
use crate::primitives::{INTEGERS, TEAM, WIDE, WORKGROUP};
use crate::runtime::tuning::Tuned;
use crate::runtime::{Arguments, Device, Job, Purpose};

/// The most rows in a block.
const BLOCK_ROWS: u32 = 64;

const MERGE_PARAMETERS: &[&str] =
    &["rows", "block_rows", "first_block", "list_columns", "c_first_row"];
const MERGE_SOURCES: &[Source] =
    &[INTEGERS, WORKGROUP, TEAM, LEFT, RIGHT, source!("row_merge/merge", cuda)];
const LISTS: Binding = Binding::write("lists", Item::Word);

static ANALYSE: Kernel = Kernel {
    name: "merge_analyse",
    parameters: &[&["rows", "block_rows"]],
    bindings: &[&[Binding::write("blocks", Item::Quad)]],
    constants: &[],
    sources: &[INTEGERS, WORKGROUP, WIDE, TALLY, LEFT, RIGHT, source!("row_merge/analyse", cuda)],
};

static COUNT: Kernel = Kernel {
    name: "merge_count",
    parameters: &[MERGE_PARAMETERS],
    bindings: &[ROW_ENTRIES, &[LISTS]],
    constants: &[],
    sources: MERGE_SOURCES,
};

static FILL: Kernel = Kernel {
    name: "merge_fill",
    parameters: &[MERGE_PARAMETERS, &[C.columns]],
    bindings: &[
        &A.read(),
        &B.read(),
        &C.write(),
        &[LISTS, Binding::write("list_values", Item::Value)],
    ],
    constants: &[],
    sources: MERGE_SOURCES,
};

/// The longest row of A that two levels of merging can take.
pub(super) fn max_length(device: &Device) -> u32 {
    device.team_width().pow(2)
}

/// Whether a row of the result may have so many entries that a watchdog would end the team that merges it.
pub(super) async fn is_too_long(job: &mut Job, part: &Part) -> Result<bool> {
    let (most, long_row) = (job.device.tuning.spread.merge_entries, job.device.tuning.long_row);
    if part.most_products().min(part.b.cols.min(part.b.nnz).into()) <= most.into() {
        return Ok(false);
    }
    let b = Right { csr: &part.b, is_transposed: false };
    Ok(part.a.longest_row > long_row
        || b.shortest_heavy_row(job, &part.a, part.rows.clone(), most).await?.is_some())
}

fn merge_lanes(tuning: &Tuned, has_subgroups: bool) -> u32 {
    if has_subgroups { tuning.merge_lanes } else { tuning.merge_lanes_without_subgroups }
}

struct Block {
    scratch: u64,
    width: u32,
    /// The count of products, which stops at `u32::MAX`.
    products: u32,
}

/// Blocks that run together.
#[derive(Default)]
struct Wave {
    first_block: u32,
    blocks: u32,
    scratch: u64,
    products: u64,
}

pub(super) struct Analysis {
    part: Part,
    arguments: Arguments,
    waves: Vec<Wave>,
}

pub(super) async fn count(job: &mut Job, part: Part, arguments: Arguments) -> Result<Analysis> {
    let entry_bytes = 4 + part.a.kind.bytes();
    let room = job.cap().unwrap_or(u64::MAX) / 4;
    let wave_scratch = job
        .device
        .tuning
        .merge_scratch
        .min(room.min(job.device.info.max_binding_bytes) / entry_bytes);
    let mut block_rows = BLOCK_ROWS;
    let mut blocks = analyse(job, &part, &arguments, block_rows).await?;
    while block_rows > 1 && blocks.iter().any(|block| block.scratch > wave_scratch) {
        block_rows /= 8;
        // The products are in the part's totals already.
        let arguments = arguments.clone().buffer("totals", &totals::zeroed(job)?);
        blocks = analyse(job, &part, &arguments, block_rows).await?;
    }

    let scratch = blocks.iter().map(|block| block.scratch);
    let scratch = scratch.clone().sum::<u64>().min(wave_scratch).max(scratch.max().unwrap_or(0));
    let (waves, header) = pack_waves(&blocks, scratch);
    let lists = job.scratch_words(header.len() as u64 + scratch)?;
    let list_values = job.allocate(scratch * part.a.kind.bytes(), Purpose::Scratch)?;
    job.device.write(&lists, 0, bytemuck::cast_slice(&header))?;
    let arguments = (arguments.buffer("lists", &lists).buffer("list_values", &list_values))
        .word("block_rows", block_rows)
        .word("list_columns", header.len() as u32);
    let plan = Analysis { part, arguments, waves };
    let lanes = merge_lanes(&job.device.tuning, job.device.info.subgroup_width.is_some());
    plan.launch(job, &Variant::new(&COUNT, lanes), &plan.arguments)?;
    Ok(plan)
}

async fn analyse(
    job: &mut Job,
    part: &Part,
    arguments: &Arguments,
    block_rows: u32,
) -> Result<Vec<Block>> {
    let count = part.row_count().div_ceil(block_rows);
    let blocks = job.scratch_words(4 * count)?;
    let arguments = arguments.clone().buffer("blocks", &blocks).word("block_rows", block_rows);
    job.launch(&Variant::new(&ANALYSE, BLOCK_ROWS), count, &arguments)?;
    let words = job.read_now(&blocks, 4 * count).await?;
    let block = |words: &[u32]| Block {
        scratch: wide(words[0], words[1]),
        width: words[2],
        products: words[3],
    };
    Ok(words.chunks_exact(4).map(block).collect())
}

/// Runs of blocks that fit the scratch together, and each block's width and first scratch entry.
fn pack_waves(blocks: &[Block], scratch: u64) -> (Vec<Wave>, Vec<u32>) {
    let (mut waves, mut header, mut wave) = (Vec::new(), Vec::new(), Wave::default());
    for (block, first_block) in blocks.iter().zip(0..) {
        if wave.scratch + block.scratch > scratch {
            waves.push(std::mem::replace(&mut wave, Wave { first_block, ..Wave::default() }));
        }
        header.extend([block.width, wave.scratch as u32]);
        wave.blocks += 1;
        wave.scratch += block.scratch;
        wave.products += u64::from(block.products);
    }
    waves.push(wave);
    (waves, header)
}

impl Analysis {
    fn launch(&self, job: &mut Job, variant: &Variant, arguments: &Arguments) -> Result<()> {
        for wave in &self.waves {
            let arguments = arguments.clone().word("first_block", wave.first_block);
            job.launch_long(variant, wave.blocks, &arguments, wave.products)?;
            if self.waves.len() > 1 {
                job.end_submit();
            }
        }
        Ok(())
    }

    pub(super) fn fill(self, job: &mut Job, c: &DeviceCsr) -> Result<()> {
        let lanes = merge_lanes(&job.device.tuning, job.device.info.subgroup_width.is_some());
        self.launch(
            job,
            &self.part.with_values(Variant::new(&FILL, lanes)),
            &c.bind(&C, self.arguments.clone()),
        )
    }
}

#[cfg(test)]
pub(crate) fn variants(
    tuning: &Tuned,
    has_subgroups: bool,
    kind: crate::ScalarKind,
    semiring: &crate::Semiring,
) -> Vec<Variant> {
    let lanes = merge_lanes(tuning, has_subgroups);
    let fill = Variant::new(&FILL, lanes).scalar(kind).semiring(semiring);
    vec![Variant::new(&ANALYSE, BLOCK_ROWS), Variant::new(&COUNT, lanes), fill]
}
