//! Classifies a mask's entries, and launches a kernel for each bucket that has any.

use std::ops::Range;

use super::Dots;
use super::kernels::{self, BUCKETS, DOT_WORDS, HEADER, SPREAD};
use super::sampled::DENSE_DENSE;
use crate::Result;
use crate::backend::{Kernel, Variant};
use crate::ops::dot::spread::{SpreadDots, listing};
use crate::ops::dot::tiles::{Tiles, Walk};
use crate::primitives::LANES;
use crate::primitives::scan::Scan;
use crate::runtime::{Arguments, Job};

pub(super) const ZOMBIE: &str = "zombie";

/// A bucket's name in a report, and how its dots are computed.
struct Bucket {
    name: &'static str,
    variant: Variant,
    /// The lanes that share a dot.
    width: u32,
    /// The dots that a workgroup takes.
    share: u32,
    /// About the most steps that a dot takes.
    steps: u32,
}

/// The buckets, by the numbers that the classification gives them.
fn buckets(job: &Job, dots: &Dots) -> Vec<Bucket> {
    let (tuning, team) = (&job.device.tuning.dots, job.device.team_width());
    let (a, b) = (dots.a.longest_row(), dots.b.longest_row());
    let bucket = |name, kernel: &'static Kernel, width: u32, steps| {
        let width = width.min(team);
        Bucket {
            name,
            variant: Variant::new(kernel, tuning.lanes),
            width,
            share: tuning.lanes / width,
            steps,
        }
    };
    let [short, long] = match (dots.a.is_dense(), dots.b.is_dense()) {
        (true, true) => [DENSE_DENSE; 2],
        (false, true) => ["sparse-dense-short", "sparse-dense-long"],
        (true, false) => ["dense-sparse-short", "dense-sparse-long"],
        (false, false) => {
            let tiny = bucket("tiny-tiny", &kernels::MERGE, 1, tuning.tiny_length);
            let long = bucket("merge-path", &kernels::MERGE, team, a + b);
            let probe = Bucket {
                variant: kernels::probe(tuning, dots.a.kind(), &dots.semiring),
                share: tuning.probe_slice,
                ..bucket("probe", &kernels::MERGE, tuning.probe_width, b)
            };
            let few =
                bucket("skewed-short", &kernels::SEARCH, tuning.few_keys / 4, 16 * tuning.few_keys);
            return vec![
                tiny,
                few,
                bucket("skewed", &kernels::SEARCH, team, a.max(b)),
                long,
                probe,
            ];
        }
    };
    vec![
        bucket(short, &kernels::GATHER, 1, tuning.short_length),
        bucket(long, &kernels::GATHER, team, a.min(b)),
    ]
}

/// The thresholds of the classification.
fn with_rules(job: &Job, dots: &Dots, arguments: Arguments) -> Arguments {
    let tuning = &job.device.tuning.dots;
    let probe_length = kernels::probe_slots(tuning, dots.a.kind(), &dots.semiring) / 2;
    let are_dense = dots.a.is_dense() && dots.b.is_dense();
    arguments
        .word("tiny_length", tuning.tiny_length)
        .word("short_length", if are_dense { 0 } else { tuning.short_length })
        .word("few_keys", if dots.is_classic { 0 } else { tuning.few_keys })
        .word("probe_length", if dots.is_classic { 0 } else { probe_length })
        .word("probe_run", tuning.probe_run)
        .word("probe_skew", tuning.probe_skew)
        .word("spread_length", dots.spread_length(&job.device.tuning))
}

/// Computes the dots of a mask with so many entries, in waves that each have a list of bounded size.
pub(super) async fn launch(
    job: &mut Job,
    dots: &Dots,
    entries: u32,
    arguments: Arguments,
) -> Result<()> {
    let room = job.binding_room() / 2;
    let wave = (room / (4 * u64::from(DOT_WORDS)))
        .clamp(1, job.device.tuning.dots.wave_entries.into()) as u32;
    let mut list = job.scratch_words(HEADER + DOT_WORDS * wave.min(entries))?;
    let arguments = with_rules(job, dots, arguments);
    let buckets = buckets(job, dots);
    let mean_steps = dots.a.mean_length().saturating_add(dots.b.mean_length());
    for start in (0..entries).step_by(wave as usize) {
        let end = entries.min(start + wave);
        if start > 0 && job.tape.is_on {
            // The tape reads the last wave's list again.
            list = job.scratch_words(HEADER + DOT_WORDS * (end - start))?;
        }
        let arguments = arguments.clone().buffer("dots", &list);
        classify(job, start..end, arguments.clone())?;
        let places = job.read_now(&list, HEADER).await?;
        job.note_bucket(ZOMBIE, (end - start - places[BUCKETS as usize]).into());
        for (bucket, places) in buckets.iter().zip(places.windows(2)) {
            let count = places[1] - places[0];
            job.note_bucket(bucket.name, count.into());
            let arguments =
                (arguments.clone().word("first_dot", places[0]).word("end_dot", places[1]))
                    .word("width_bits", bucket.width.ilog2());
            let variant = bucket.variant.clone().scalar(dots.a.kind()).semiring(&dots.semiring);
            // Few dots are as long as the longest rows allow, unless the mean ones are, and a step
            // costs less than a product.
            let steps = bucket.steps.min(mean_steps.max(16 * bucket.steps.isqrt()));
            let work = u64::from(count) * u64::from(steps) / 4;
            job.launch_long(&variant, count.div_ceil(bucket.share), &arguments, work)?;
        }
        spread(job, dots, places[SPREAD as usize]..places[BUCKETS as usize], arguments).await?;
    }
    Ok(())
}

/// Computes these dots of the list, each on as many workgroups as its length calls for.
async fn spread(
    job: &mut Job,
    dots: &Dots,
    places: Range<u32>,
    arguments: Arguments,
) -> Result<()> {
    job.note_bucket("spread", (places.end - places.start).into());
    let kind = dots.a.kind();
    let spread = SpreadDots {
        tiles: Tiles { arguments, kind, semiring: &dots.semiring },
        item_pairs: 1,
        list: listing(&kernels::LIST_SPREAD, job.device.tuning.dot_tile),
        store: kernels::store_spread(kind),
    };
    match dots.a.is_dense() || dots.b.is_dense() {
        true => spread.walk(job, places, Walk::Gather).await,
        false => spread.intersect(job, places).await,
    }
}

fn classify(job: &mut Job, entries: Range<u32>, arguments: Arguments) -> Result<()> {
    let tuning = job.device.tuning.dots;
    let slices = (entries.end - entries.start).div_ceil(LANES * tuning.classify_items);
    let (counts, offsets) =
        (job.scratch_words(BUCKETS * slices)?, job.scratch_words(BUCKETS * slices + 1)?);
    let arguments = (arguments.buffer("counts", &counts).buffer("offsets", &offsets))
        .word("first_entry", entries.start)
        .word("end_entry", entries.end);
    job.launch(&kernels::classifying(&kernels::CLASSIFY, &tuning), slices, &arguments)?;
    Scan::reduce(job, &counts, BUCKETS * slices)?.write(job, &offsets)?;
    job.launch(&kernels::classifying(&kernels::SCATTER, &tuning), slices, &arguments)
}
