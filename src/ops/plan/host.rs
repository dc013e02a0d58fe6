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

struct Planned {
    what: &'static str,
    outline: Outline,
    pattern: Pattern,
    row_numbers: Option<Arc<Vec<u32>>>,
}

fn outline(matrix: &HostMatrix) -> Outline {
    let (nnz, stored_rows) = (matrix.pattern.nnz(), matrix.pattern.rows());
    Outline { kind: matrix.kind(), shape: matrix.shape(), format: matrix.format, nnz, stored_rows }
}

impl HostRefill {
    /// For an operation that gives the pattern of `output` from operands with these patterns.
    pub(crate) fn new(
        operands: &[(&'static str, &HostMatrix)],
        output: &HostMatrix,
        operation: impl Fn(&[HostMatrix]) -> Result<HostMatrix> + Send + Sync + 'static,
    ) -> Self {
        let all = operands.iter().copied().chain([("output", output)]);
        let planned = all.map(|(what, matrix)| {
            let HostMatrix { pattern, row_numbers, .. } = matrix.clone();
            Planned { what, outline: outline(matrix), pattern, row_numbers }
        });
        Self { planned: planned.collect(), operation: Arc::new(operation) }
    }

    /// The step for these operands, which the output follows.
    pub(super) fn step(&self, mut all: Vec<HostMatrix>) -> Result<Step> {
        let output = all[all.len() - 1].values.clone();
        output.check_apart(all[..all.len() - 1].iter().map(|operand| &operand.values))?;
        for (planned, given) in self.planned.iter().zip(&all) {
            planned.outline.check(planned.what, &outline(given))?;
            if (&planned.pattern, &planned.row_numbers) != (&given.pattern, &given.row_numbers) {
                return Err(Error::WrongPattern { what: planned.what, differs: "pattern" });
            }
        }
        all.pop();
        let operation = self.operation.clone();
        Ok(Step::on_host(move || operation(&all).map(|result| output.assign(&result.values))))
    }
}
