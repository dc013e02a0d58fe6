//! Whether two contexts agree on a product: exactly in pattern, integers and booleans, and for floats
//! within a bound. Pruning by value may keep other entries, within that bound of the cut.

mod bound;
mod judge;
#[cfg(test)]
mod tests;

use bound::Standard;
use judge::Judge;

use super::{Product, ProductPanels};
use crate::host::HostMatrix;
use crate::{Context, Pending, Result};

/// What [`Product::compare`] found.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Comparison {
    /// The first place where the results differ by more than they may, in words and counted from 1.
    pub difference: Option<String>,
    /// False for floats under your own semiring, whose rounding has no known bound.
    pub has_compared_values: bool,
}

impl Product {
    /// Computes the product on two contexts, and compares the results panel by panel.
    ///
    /// A float entry of n products may differ by (n + 2)·ε·Σ|product| + n·MIN_POSITIVE, or under an add
    /// that does not round by the last term alone. One that overflows, or that a non-finite value
    /// feeds, is free. A top-k or a threshold on floats under your own semiring is an
    /// [`Error::InvalidArgument`](crate::Error::InvalidArgument).
    ///
    /// ```
    /// use wgsparse::{Context, Product, io};
    ///
    /// let (a, gpu) = (io::generate::<f32>("gen:rmat:6:4")?, Context::open().wait()?);
    /// assert_eq!(Product::new(&a, &a).compare([&gpu, &Context::host()]).wait()?.difference, None);
    /// # Ok::<(), wgsparse::Error>(())
    /// ```
    pub fn compare<'a>(&'a self, contexts: [&'a Context; 2]) -> Pending<'a, Comparison> {
        Pending::new(async move {
            let mut product = self.clone();
            product.by_columns = false;
            product.check()?;
            let problem = product.problem(!product.is_dense())?;
            let judge = Judge::new(&problem)?;
            let (first, second) =
                (product.prepare(contexts[0]).await?, product.prepare(contexts[1]).await?);
            let sides =
                [Side::new(first.panels(false).await?), Side::new(second.panels(false).await?)];
            Ok(Comparison {
                difference: first_difference(&judge, sides).await?,
                has_compared_values: !matches!(judge.standard, Standard::PatternOnly),
            })
        })
    }
}

/// One result, whose panels may be cut at other rows than the other's.
struct Side<'a> {
    panels: ProductPanels<'a>,
    /// The current panel, and how many of its rows have been compared.
    current: Option<(HostMatrix, usize)>,
    entries: u64,
}

impl<'a> Side<'a> {
    fn new(panels: ProductPanels<'a>) -> Self {
        Self { panels, current: None, entries: 0 }
    }

    /// Leaves a panel with rows to compare, or none at the end.
    async fn advance(&mut self) -> Result<()> {
        while self.current.as_ref().is_none_or(|(panel, done)| *done == panel.rows) {
            self.current = None;
            let Some(panel) = self.panels.next_panel().await? else { break };
            self.entries += panel.nnz();
            self.current = Some((panel.renumbered().await?, 0));
        }
        Ok(())
    }
}

async fn first_difference(
    judge: &Judge<'_>,
    [mut x, mut y]: [Side<'_>; 2],
) -> Result<Option<String>> {
    let mut row = 0;
    loop {
        x.advance().await?;
        y.advance().await?;
        let ((x_panel, x_done), (y_panel, y_done)) = match (&mut x.current, &mut y.current) {
            (Some(x), Some(y)) => (x, y),
            (None, None) => break,
            _ => return Ok(Some(format!("one result ends after {row} rows"))),
        };
        let count = (x_panel.rows - *x_done).min(y_panel.rows - *y_done);
        let difference =
            judge.first_difference([(x_panel, *x_done), (y_panel, *y_done)], row, count)?;
        if difference.is_some() {
            return Ok(difference);
        }
        (*x_done, *y_done, row) = (*x_done + count, *y_done + count, row + count);
    }
    let (counts, entries) = ([x.panels.nnz(), y.panels.nnz()], [x.entries, y.entries]);
    Ok((counts != entries).then(|| format!("they count {counts:?} entries, but have {entries:?}")))
}
