//! A stable radix sort of words, least significant digit first.

use super::scan::Scan;
use super::{LANES, MASK_BITS, RANK};
use crate::Result;
use crate::backend::{Binding, Item, Kernel, Source, Variant, source};
use crate::runtime::tuning::Sort;
use crate::runtime::{Arguments, Job, Lease};

const PARAMETERS: &[&[&str]] = &[&["length", "first_key", "shift"]];
const SOURCES: &[Source] = &[RANK, source!("primitives/sort_pass").flags(&["SCATTER"])];

static COUNT: Kernel = Kernel {
    name: "sort_count",
    parameters: PARAMETERS,
    bindings: &[&[Binding::read("keys", Item::Word), Binding::write("counts", Item::Word)]],
    constants: &[],
    sources: SOURCES,
};

static SCATTER: Kernel = Kernel {
    name: "sort_scatter",
    parameters: PARAMETERS,
    bindings: &[&[
        Binding::read("keys", Item::Word),
        Binding::read("origins", Item::Word),
        Binding::read("offsets", Item::Word),
        Binding::write("sorted_keys", Item::Word),
        Binding::write("sorted_origins", Item::Word),
    ]],
    constants: &[&[("SCATTER", 1)]],
    sources: SOURCES,
};

/// Keys in order, and the place that each had before.
#[derive(Clone)]
pub(crate) struct Sorted {
    pub keys: Lease,
    pub origins: Lease,
}

/// Sorts the `length` words from `first_key` on, which are all below `bound`.
pub(crate) fn sort(
    job: &mut Job,
    keys: &Lease,
    first_key: u32,
    length: u32,
    bound: u32,
) -> Result<Sorted> {
    let bits = u32::BITS - (bound.max(2) - 1).leading_zeros();
    let shape = job.device.tuning.sort;
    let (digits, [count, scatter]) = (1 << shape.digit_bits, variants(shape));
    let tiles = length.div_ceil(LANES * shape.items);
    let (counts, offsets) =
        (job.scratch_words(digits * tiles)?, job.scratch_words(digits * tiles + 1)?);
    // The first pass reads no origins, so any buffer stands in for them.
    let mut input = Sorted { keys: keys.clone(), origins: keys.clone() };
    let mut spare = None;
    for shift in (0..bits).step_by(shape.digit_bits as usize) {
        let output = match spare.take() {
            Some(spare) => spare,
            None => {
                Sorted { keys: job.scratch_words(length)?, origins: job.scratch_words(length)? }
            }
        };
        let arguments = Arguments::default()
            .buffer("keys", &input.keys)
            .buffer("origins", &input.origins)
            .buffer("counts", &counts)
            .buffer("offsets", &offsets)
            .buffer("sorted_keys", &output.keys)
            .buffer("sorted_origins", &output.origins)
            .word("length", length)
            .word("first_key", if shift == 0 { first_key } else { 0 })
            .word("shift", shift);
        job.launch(&count, tiles, &arguments)?;
        Scan::reduce(job, &counts, digits * tiles)?.write(job, &offsets)?;
        job.launch_long(&scatter, tiles, &arguments, u64::from(length) * 4)?;
        spare = Some(std::mem::replace(&mut input, output)).filter(|_| shift != 0);
    }
    Ok(input)
}

/// The two kernels of a pass: the one that counts digits, and the one that moves keys.
pub(crate) fn variants(Sort { digit_bits, items }: Sort) -> [Variant; 2] {
    [&COUNT, &SCATTER].map(|kernel| {
        (Variant::new(kernel, LANES).constant("DIGITS", 1 << digit_bits).constant("ITEMS", items))
            .constant("TABLE", ((LANES * items) << digit_bits) / MASK_BITS)
    })
}
