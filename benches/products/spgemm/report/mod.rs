//! Sends results to standard output and to files as they arrive, so that a killed run keeps them.

mod chart;
mod markdown;
mod records;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use records::Records;
use wgsparse::{Csr, ScalarKind};

use crate::Result;
use crate::devices::Contender;
use crate::float::{Float, bytes_of};
use crate::spgemm::input::Input;
use crate::spgemm::measure::{Measurement, Outcome};
use crate::suite::Suite;
use crate::timing::milliseconds;

/// Every contender's outcome on one input.
pub struct Row {
    name: String,
    scalar: ScalarKind,
    rows: usize,
    products: u64,
    entries: usize,
    /// Of A, B and C together.
    bytes: usize,
    pub outcomes: BTreeMap<Contender, Outcome>,
}

impl Row {
    pub fn new<T: Float>(name: String, input: &Input<T>, product: &Csr<T>) -> Self {
        Self {
            name,
            scalar: T::KIND,
            rows: product.rows(),
            products: input.products,
            entries: product.nnz(),
            bytes: bytes_of(&input.a) + bytes_of(input.b()) + bytes_of(product),
            outcomes: BTreeMap::new(),
        }
    }

    fn measured(&self, contender: Contender) -> Option<&Measurement> {
        self.outcomes.get(&contender)?.as_ref().ok()
    }

    fn ms(&self, contender: Contender) -> Option<f64> {
        Some(milliseconds(self.measured(contender)?.median))
    }

    fn scratch_bytes(&self, contender: Contender) -> Option<u64> {
        self.measured(contender)?.details.scratch_bytes
    }

    /// The time that moving A, B and C at the speed of a copy would take, over the time taken.
    fn floor_share(&self, contender: Contender) -> Option<f64> {
        let measured = self.measured(contender)?;
        Some(self.bytes as f64 / measured.details.bandwidth? / measured.median.as_secs_f64())
    }
}

pub struct Report {
    out: Option<(PathBuf, Records)>,
    /// What the charts say they were measured on.
    device: String,
}

impl Report {
    pub fn create(folder: Option<&Path>, device: String) -> Result<Self> {
        let open = |folder: &Path| -> Result<_> {
            fs::create_dir_all(folder).map_err(|error| format!("{}: {error}", folder.display()))?;
            Ok((folder.into(), Records::create(&folder.join("results.csv"))?))
        };
        Ok(Self { out: folder.map(open).transpose()?, device })
    }

    pub fn begin_suite(&self, suite: &Suite, scalar: ScalarKind) {
        println!("\n## spgemm: {}, {scalar}\n", suite.name);
        markdown::print_details_header();
    }

    pub fn skip(&self, name: &str, reason: &str) {
        markdown::print_skipped(name, reason);
    }

    pub fn record(&mut self, suite: &Suite, row: &Row, contender: Contender) -> Result<()> {
        markdown::print_details(row, contender);
        self.out.as_mut().map_or(Ok(()), |(_, records)| records.write(suite, row, contender))
    }

    pub fn end_suite(&self, suite: &Suite, rows: &[Row]) -> Result<()> {
        let Some(first) = rows.first() else { return Ok(()) };
        let contenders: Vec<Contender> = first.outcomes.keys().copied().collect();
        markdown::print_summary(rows, &contenders);
        markdown::print_scaling(rows, &contenders, suite.pairs);
        if let Some((folder, _)) = &self.out {
            let title =
                format!("{}, {}: median milliseconds, less is better", suite.name, first.scalar);
            let svg = chart::draw(&title, &self.device, rows, &contenders)?;
            fs::write(folder.join(format!("{}-{}.svg", suite.name, first.scalar)), svg)?;
        }
        Ok(())
    }
}
