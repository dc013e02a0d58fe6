//! The dots of long rows that another operation needs, spread over the device and left there.

use std::ops::Range;

use super::pairs::WRITE_PAIR;
use super::tiles::{Pairs, Tiles, Walk};
use crate::Result;
use crate::backend::{Binding, Item, Kernel, Source, Variant, source};
use crate::primitives::LANES;
use crate::runtime::tuning::DotTile;
use crate::runtime::{Job, Runs};

pub(crate) const TAGS: Source = source!("dot/tags").parameters(&[&["pair_count"]]);
/// For a kernel that lists pairs.
pub(crate) const LIST_PAIR: Source = source!("dot/list_pair")
    .needs(&[WRITE_PAIR, TAGS])
    .parameters(&[&["first_item", "walk", "skew"]])
    .constants(&[&[("MERGE_WALK", MERGE), ("SEARCH_WALK", SEARCH), ("UNION_WALK", UNION)]]);
/// For a kernel that stores their dots.
pub(crate) const SUMS: &[Binding] =
    &[Binding::read("dot_pairs", Item::Word), Binding::read("dot_sums", Item::Value)];

const MERGE: u32 = 0;
const SEARCH: u32 = 1;
const GATHER: u32 = 2;
const UNION: u32 = 3;

/// A pair's first share, its two rows and its two tags.
const PAIR_WORDS: u32 = 7;

/// The dots of an operation's items, such as the entries of a mask or the cells of a Gram matrix.
pub(crate) struct SpreadDots<'a> {
    /// Its arguments also serve the two kernels below.
    pub tiles: Tiles<'a>,
    /// The neighbouring pairs that each item has.
    pub item_pairs: u32,
    /// A lane calls `list_pair` for one of `pair_count` pairs, of the items from `first_item` on.
    pub list: Variant,
    /// A lane puts the dots of one item in the result.
    pub store: Variant,
}

/// A kernel around [`LIST_PAIR`].
pub(crate) fn listing(kernel: &'static Kernel, tile: DotTile) -> Variant {
    Variant::new(kernel, LANES).constant("STEPS", tile.steps)
}

impl SpreadDots<'_> {
    /// Takes each pair of sparse rows by the merge or by the search, whichever suits their lengths.
    pub(crate) async fn intersect(&self, job: &mut Job, items: Range<u32>) -> Result<()> {
        self.walk(job, items.clone(), Walk::Merge).await?;
        self.walk(job, items, Walk::Search).await
    }

    /// Goes in batches that fit the bindings and the cap, and reads back once for each.
    pub(crate) async fn walk(&self, job: &mut Job, items: Range<u32>, walk: Walk) -> Result<()> {
        let most = job.device.tuning.dot_batch_pairs / self.item_pairs;
        let mut batches = Runs::of(items.start as usize..items.end as usize).at_most(most as usize);
        while let Some(batch) = batches.next_rows() {
            let outcome = self.batch(job, batch, walk).await;
            let is_done = batches.settle(outcome)?.is_some();
            if !is_done || batches.next().is_some() || job.cap().is_some() {
                // The job holds a batch's scratch until it has finished.
                job.flush().await?;
            }
        }
        Ok(())
    }

    async fn batch(&self, job: &mut Job, items: Range<u32>, walk: Walk) -> Result<()> {
        let count = (items.end - items.start) * self.item_pairs;
        let (list, counts) =
            (job.scratch_words(PAIR_WORDS * count + 1)?, job.scratch_words(count)?);
        let number = match walk {
            Walk::Merge => MERGE,
            Walk::Search => SEARCH,
            Walk::Gather => GATHER,
            Walk::Union(_) => UNION,
        };
        let arguments = (self.tiles.arguments.clone().buffer("dot_pairs", &list))
            .buffer("counts", &counts)
            .word("pair_count", count)
            .word("first_item", items.start)
            .word("walk", number)
            .word("skew", job.device.tuning.spread.skew);
        job.launch_lanes(&self.list, count, &arguments)?;
        let pairs = Pairs::of_list(job, list, &counts, count).await?;
        // Only the merge takes pairs that have no steps.
        if pairs.shares == 0 && number == SEARCH {
            return Ok(());
        }
        let (sums, matches) = self.tiles.launch(job, &pairs, walk)?;
        let arguments = arguments.buffer("dot_sums", &sums).buffer("dot_matches", &matches);
        job.launch_lanes(&self.store, items.end - items.start, &arguments)
    }
}
