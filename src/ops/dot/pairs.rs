//! The dots of a list of pairs of rows, in batches that fit the device's bindings.

use super::merge::Merge;
use super::tiles::Pairs;
use crate::allocate::try_with_capacity;
use crate::backend::{Binding, Item, Kernel, Source, Variant, source};
use crate::matrix::device_matrix::Rows;
use crate::matrix::roles::{A, B};
use crate::primitives::convert::Keys;
use crate::primitives::{INTEGERS, LANES};
use crate::runtime::tuning::DotTile;
use crate::runtime::{Arguments, Job, Runs};
use crate::{Result, Semiring, ValueType};

pub(super) const WRITE_PAIR: Source = source!("dot/write_pair")
    .needs(&[INTEGERS])
    .parameters(&[&["pair_count"]])
    .bindings(&[&[Binding::write("counts", Item::Word), Binding::write("dot_pairs", Item::Word)]]);

static MEASURE: Kernel = Kernel {
    name: "dot_measure",
    parameters: &[&["first_x_slot", "first_y_slot"]],
    bindings: &[&[
        A.read()[0],
        B.read()[0],
        Binding::read("x_slots", Item::Word),
        Binding::read("y_slots", Item::Word),
    ]],
    constants: &[],
    sources: &[WRITE_PAIR, source!("dot/measure")],
};

pub(super) fn variant(tile: DotTile) -> Variant {
    Variant::new(&MEASURE, LANES).constant("STEPS", tile.steps)
}

/// The dot of each pair, whose rows must exist, and the count of products.
pub(super) async fn row_dots<T: ValueType>(
    job: &mut Job,
    (x, y): (&Rows, &Rows),
    pairs: &[(u32, u32)],
    semiring: &Semiring,
) -> Result<(Vec<Option<T>>, u64)> {
    let merge = Merge { a: &x.csr, b: &y.csr, semiring };
    let (mut dots, mut products) = (try_with_capacity(pairs.len())?, 0);
    let mut batches = Runs::of(0..pairs.len()).at_most(job.device.tuning.dot_batch_pairs as usize);
    while let Some(batch) = batches.next() {
        let attempt = async {
            let measured = measure(job, (x, y), &pairs[batch]).await?;
            merge.dots(job, &measured, &mut dots).await
        };
        products += batches.settle(attempt.await)?.unwrap_or(0);
    }
    Ok((dots, products))
}

/// Uploads some pairs, and reads back how many shares they make.
async fn measure(job: &mut Job, (x, y): (&Rows, &Rows), pairs: &[(u32, u32)]) -> Result<Pairs> {
    let count = pairs.len() as u32;
    let (list, counts) = (job.scratch_words(5 * count + 1)?, job.scratch_words(count)?);
    let numbers = job.scratch_words(2 * count)?;
    let words: Vec<u32> =
        pairs.iter().map(|pair| pair.0).chain(pairs.iter().map(|pair| pair.1)).collect();
    job.device.write(&numbers, 0, bytemuck::cast_slice(&words))?;
    let mut arguments = (y.csr.bind(&B, x.csr.bind(&A, Arguments::default())))
        .word("pair_count", count)
        .buffer("counts", &counts)
        .buffer("dot_pairs", &list);
    for (matrix, first, names) in
        [(x, 0, ("x_slots", "first_x_slot")), (y, count, ("y_slots", "first_y_slot"))]
    {
        let keys = Keys { buffer: Some(numbers.clone()), first, length: count };
        let slots = keys.slots_in(job, matrix)?;
        let buffer = slots.buffer.as_ref().unwrap_or(&numbers);
        arguments = arguments.buffer(names.0, buffer).word(names.1, slots.first);
    }
    job.launch_lanes(&variant(job.device.tuning.dot_tile), count, &arguments)?;
    Pairs::of_list(job, list, &counts, count).await
}
