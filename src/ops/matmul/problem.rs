//! A product whose route has been chosen, and whose operands are in the form that the route takes.

use std::ops::Range;

use super::by_rows::ByRows;
use crate::matrix::device_csr::DeviceCsr;
use crate::matrix::device_matrix::RowNumbers;
use crate::ops::matmul::masked::Dots;
use crate::ops::matmul::sieve::{Sieve, Windowed};
use crate::runtime::{Job, Purpose};
use crate::{Report, Result, ScalarKind};

pub(super) enum Route {
    ByRows(ByRows),
    /// By dots; the sieve then has no mask.
    Dots(Dots),
    Windowed(Windowed),
}

pub(super) struct Problem {
    /// It holds what the route keeps under the cap. All further work is a branch of it.
    pub job: Job,
    pub route: Route,
    pub sieve: Sieve,
    pub kind: ScalarKind,
    /// The result's stored rows and its columns.
    pub shape: (u32, u32),
    /// That of a hypersparse result.
    pub numbering: Option<RowNumbers>,
}

impl Problem {
    /// The operands, if the result is their whole product, and so can be counted before it is made.
    pub(super) fn unsieved(&self) -> Option<&ByRows> {
        match &self.route {
            Route::ByRows(operands) if self.sieve.is_open() => Some(operands),
            _ => None,
        }
    }

    /// These stored rows of the result, and their count of products.
    pub(super) async fn rows(
        &self,
        rows: Range<u32>,
        report: &mut Report,
    ) -> Result<(DeviceCsr, u64)> {
        let job = &mut self.job.branch();
        let done = match (&self.route, self.sieve.is_open()) {
            (Route::ByRows(operands), true) => {
                let counted = operands.count(job, rows).await?;
                let products = counted.products;
                (counted.fill(job, Purpose::Result).await?, products)
            }
            (Route::ByRows(operands), false) => operands.sieved(job, &self.sieve, rows).await?,
            (Route::Dots(dots), true) => dots.rows(job, rows, Purpose::Result).await?,
            (Route::Dots(dots), false) => {
                let (masked, products) = dots.rows(job, rows.clone(), Purpose::Scratch).await?;
                (self.sieve.apply(job, masked, rows.start, Purpose::Result).await?, products)
            }
            (Route::Windowed(windowed), _) => {
                // They were counted for all rows at once.
                let products = if rows.start == 0 { windowed.products } else { 0 };
                (windowed.rows(job, &self.sieve, rows).await?, products)
            }
        };
        report.append(job.take_report());
        Ok(done)
    }
}
