//! One resident product: count each row's entries, scan the counts, allocate, fill.

use super::part::Part;
use super::{Method, auto, factor, row_merge};
use crate::matrix::Extent;
use crate::matrix::device_csr::DeviceCsr;
use crate::primitives::scan::Scan;
use crate::primitives::totals::{self, Totals};
use crate::runtime::{Job, Lease, Purpose};
use crate::{Error, Pending, Result, ScalarKind};

/// What a method keeps between counting a part and filling it.
enum Symbolic {
    Auto(auto::Binning),
    RowMerge(row_merge::Analysis),
}

/// A product whose entries have been counted.
pub(super) struct Counted {
    pub row_entries: Lease,
    pub entries: Extent,
    /// The entries of each run of `scan.share` rows.
    pub shares: Vec<Extent>,
    pub products: u64,
    shape: (u32, u32),
    kind: ScalarKind,
    pub scan: Scan,
    parts: Vec<(Symbolic, Totals)>,
}

/// The finished product and its count of products.
pub(super) async fn multiply(
    job: &mut Job,
    whole: Part,
    method: Method,
    purpose: Purpose,
) -> Result<(DeviceCsr, u64)> {
    let counted = count(job, whole, method).await?;
    let products = counted.products;
    Ok((counted.fill(job, purpose).await?, products))
}

pub(super) fn count(job: &mut Job, whole: Part, method: Method) -> Pending<'_, Counted> {
    // Factoring counts a product in turn, so this future has to be boxed.
    Pending::new(count_parts(job, whole, method))
}

async fn count_parts(job: &mut Job, whole: Part, method: Method) -> Result<Counted> {
    let (shape, kind) = ((whole.row_count(), whole.b.cols), whole.a.kind);
    let gives_way = method == Method::RowMerge && row_merge::is_too_long(job, &whole).await?;
    let method = if gives_way { Method::Auto } else { method };
    let (parts, mut products) = factor_long_rows(job, whole, method).await?;
    let row_entries = job.zeroed_words(shape.0)?;
    let mut started = Vec::new();
    for (level, part) in parts.iter().enumerate() {
        for block in part.blocks(auto::most_rows(&job.device)).collect::<Vec<_>>() {
            let totals = totals::zeroed(job)?;
            let arguments =
                block.arguments().buffer("totals", &totals).buffer("row_entries", &row_entries);
            let symbolic = match method {
                Method::RowMerge => {
                    Symbolic::RowMerge(row_merge::count(job, block, arguments).await?)
                }
                _ => Symbolic::Auto(auto::count(job, block, arguments, &totals).await?),
            };
            started.push((level, symbolic, totals::read(job, &totals)));
        }
    }
    let scan = Scan::reduce(job, &row_entries, shape.0)?;
    let shares = scan.shares(job).await?;
    let entries = shares.iter().copied().sum();
    let mut parts = Vec::new();
    for (level, symbolic, ticket) in started {
        let totals = Totals::redeem(job, ticket);
        // Later levels only add up what the factors' product has already multiplied.
        products += if level == 0 { totals.products() } else { 0 };
        parts.push((symbolic, totals));
    }
    Ok(Counted { row_entries, entries, shares, products, shape, kind, scan, parts })
}

/// Parts that make the same rows of C between them, each row in one part. The long rows of A become
/// S·(G·B), and so on while S has long rows. Also returns the products in the first G·B.
async fn factor_long_rows(job: &mut Job, whole: Part, method: Method) -> Result<(Vec<Part>, u64)> {
    let max_length = match method {
        Method::RowMerge => row_merge::max_length(&job.device),
        _ => auto::max_length(job, &whole).await?,
    };
    let (mut parts, mut first_products) = (Vec::new(), None);
    let mut last = whole;
    while last.a.longest_row > max_length {
        let shortened = Part { max_length, ..last.clone() };
        match sum_of_pieces(job, &shortened, method).await {
            Ok(Some((sums, products))) => {
                first_products.get_or_insert(products);
                parts.push(shortened);
                last = sums;
            }
            Ok(None) => break,
            // Under a cap, fewer rows at once are the better remedy while there are several.
            Err(Error::MemoryCap { needed, cap }) if last.row_count() > 1 => {
                return Err(Error::MemoryCap { needed, cap });
            }
            Err(Error::MemoryCap { .. } | Error::Limit { .. })
                if goes_whole(job, &last, method) =>
            {
                job.finish().await?;
                break;
            }
            Err(Error::Limit { size, limit, .. }) => {
                return Err(Error::Limit {
                    what: "the size of the partial sums of very long rows",
                    size,
                    limit,
                });
            }
            Err(error) => return Err(error),
        }
    }
    parts.push(last);
    Ok((parts, first_products.unwrap_or(0)))
}

/// Whether the method can do without the factors. `auto` then searches every row of B once for each
/// table of a row's entries, which is quadratic, so it takes only rows up to a bound.
fn goes_whole(job: &Job, part: &Part, method: Method) -> bool {
    const LONG_ROWS: u32 = 128;
    method == Method::Auto
        && part.a.longest_row.min(part.b.cols) <= LONG_ROWS * job.device.tuning.long_row
}

/// The part S·(G·B) for the long rows, if there are any, and the products in G·B.
async fn sum_of_pieces(job: &mut Job, part: &Part, method: Method) -> Result<Option<(Part, u64)>> {
    let Some(factor::Factors { sums, pieces }) = factor::factor(job, part).await? else {
        return Ok(None);
    };
    let (piece_rows, sum_rows) = (0..pieces.rows, 0..sums.rows);
    let pieces = Part::new(pieces, piece_rows, part.b.clone(), part.semiring.clone());
    let counted = count(job, pieces, method).await?;
    let products = counted.products;
    let multiplied = counted.start_filling(job, Purpose::Scratch)?;
    // Only a cap needs the scratch back before the next submit.
    if job.cap().is_some() {
        job.finish().await?;
    }
    Ok(Some((Part::new(sums, sum_rows, multiplied, part.semiring.summing()), products)))
}

impl Counted {
    /// How many rows, from the first, have no more than `entries`, unless that is fewer than a share.
    pub(super) fn rows_within(&self, entries: u64) -> Option<u64> {
        let sums = self.shares.iter().scan(0, |sum, share| {
            *sum += share.total;
            Some(*sum)
        });
        let shares = sums.take_while(|&sum| sum <= entries).count() as u64;
        (shares > 0).then(|| shares * u64::from(self.scan.share))
    }

    pub(super) async fn fill(self, job: &mut Job, purpose: Purpose) -> Result<DeviceCsr> {
        let c = self.start_filling(job, purpose)?;
        job.finish().await?;
        Ok(c)
    }

    fn start_filling(self, job: &mut Job, purpose: Purpose) -> Result<DeviceCsr> {
        let c = DeviceCsr::allocate(job, self.kind, self.shape, self.entries, purpose)?;
        self.scan.write(job, &c.pattern)?;
        for (symbolic, totals) in self.parts {
            match symbolic {
                Symbolic::Auto(symbolic) => symbolic.fill(job, &c, &totals)?,
                Symbolic::RowMerge(symbolic) => symbolic.fill(job, &c)?,
            }
        }
        Ok(c)
    }
}
