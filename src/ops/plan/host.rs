//! Plans on the host, whose refill runs the operation again and takes the result's values.

use std::sync::Arc;

use super::Outline;
use crate::host::HostMatrix;
use crate::matrix::Pattern;
use crate::{Error, Result, Step};

type Operation = dyn Fn(&[HostMatrix]) -> Result<HostMatrix> + Send + Sync;

pub(crate) struct HostRefill {
    /// The operands and then the output.
    planned: Vec<Planned>,
    operation: Arc<Operation>,
}

/// All of a matrix but its values.
pub(super) struct Planned {
    what: &'static str,
    outline: Outline,
    pattern: Pattern,
    row_numbers: Option<Arc<Vec<u32>>>,
}

fn outline(matrix: &HostMatrix) -> Outline {
    let (nnz, stored_rows) = (matrix.pattern.nnz(), matrix.pattern.rows());
    Outline { kind: matrix.kind(), shape: matrix.shape(), format: matrix.format, nnz, stored_rows }
}

impl Planned {
    pub(super) fn of(what: &'static str, matrix: &HostMatrix) -> Self {
        let HostMatrix { pattern, row_numbers, .. } = matrix.clone();
        Self { what, outline: outline(matrix), pattern, row_numbers }
    }

    /// Refuses a matrix with another pattern.
    pub(super) fn check(&self, given: &HostMatrix) -> Result<()> {
        self.outline.check(self.what, &outline(given))?;
        if (&self.pattern, &self.row_numbers) != (&given.pattern, &given.row_numbers) {
            return Err(Error::WrongPattern { what: self.what, differs: "pattern" });
        }
        Ok(())
    }
}

impl HostRefill {
    /// For an operation that gives the pattern of `output` from operands with these patterns.
    pub(crate) fn new(
        operands: &[(&'static str, &HostMatrix)],
        output: &HostMatrix,
        operation: impl Fn(&[HostMatrix]) -> Result<HostMatrix> + Send + Sync + 'static,
    ) -> Self {
        let all = operands.iter().copied().chain([("output", output)]);
        let planned = all.map(|(what, matrix)| Planned::of(what, matrix));
        Self { planned: planned.collect(), operation: Arc::new(operation) }
    }

    /// The step for these operands, which the output follows.
    pub(super) fn step(&self, mut all: Vec<HostMatrix>) -> Result<Step> {
        let output = all[all.len() - 1].values.clone();
        output.check_apart(all[..all.len() - 1].iter().map(|operand| &operand.values))?;
        self.planned.iter().zip(&all).try_for_each(|(planned, given)| planned.check(given))?;
        all.pop();
        let operation = self.operation.clone();
        Ok(Step::on_host(move || operation(&all).map(|result| output.assign(&result.values))))
    }
}
