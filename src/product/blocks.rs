//! A product whose right operand, mask or left operand is beyond a binding of the device.
//!
//! B stays on the device in blocks of columns. Each has B's whole shape, so the mask and the diagonal
//! apply to it as they are. A run of the rows of A and of the mask is uploaded, multiplied by each
//! block in turn, and the results are merged. They have no column in common, so that is a union,
//! which under a top-k keeps each row's best again.

use std::collections::VecDeque;
use std::ops::Range;

use super::sparse::{Problem, oriented};
use crate::host::{HostMatrix, HostOperand};
use crate::ops::matmul::options::Options;
use crate::runtime::Runs;
use crate::value::by_kind;
use crate::{Context, Matrix, Report, Result, Value};

pub(super) struct Blocks {
    /// By rows.
    a: HostMatrix,
    rights: Vec<Matrix<Value>>,
    is_transposed: bool,
}

/// The rows of a panel, with the panel itself if it has been kept since it was counted.
pub(super) type Cut = (Range<usize>, Option<Matrix<Value>>);

impl Blocks {
    pub(super) async fn new(context: &Context, problem: &Problem) -> Result<Self> {
        // A transpose on the device takes scratch, for which a cap may have no room.
        let b = match problem.options.cap.is_some() && !problem.lists_its_places() {
            true => problem.b.by_rows()?.into(),
            false => problem.b.clone(),
        };
        let (mut rights, mut runs) = (Vec::new(), Runs::of(0..b.shape().1.max(1)));
        while let Some(columns) = runs.next() {
            let block = only_columns(&b, columns, context.device_info().max_binding_bytes())?;
            rights.extend(runs.settle(problem.upload(context, &block).await)?);
        }
        Ok(Self { a: problem.a.by_rows()?, rights, is_transposed: b.is_transposed })
    }

    /// Computes the result once, to count its entries and to cut it into panels that fit. With no cap,
    /// as many of those are kept as would fill a binding.
    pub(super) async fn count(
        &self,
        (context, problem): (&Context, &Problem),
        is_timed: bool,
        report: &mut Report,
    ) -> Result<(u64, VecDeque<Cut>)> {
        let room = problem.options.cap.map_or(context.device_info().max_binding_bytes(), |_| 0);
        let (mut nnz, mut cuts, mut runs) = (0, VecDeque::new(), Runs::of(0..self.a.rows));
        report.add_products(0);
        while let Some(rows) = runs.next() {
            let outcome = self.panel((context, problem), rows.clone(), is_timed).await;
            if let Some((panel, work)) = runs.settle(outcome)? {
                nnz += panel.nnz() as u64;
                let bytes = 4 * rows.end as u64 + nnz * (4 + self.a.kind().bytes());
                cuts.push_back((rows, (bytes <= room).then_some(panel)));
                report.absorb(work);
            }
        }
        Ok((nnz, cuts))
    }

    pub(super) async fn panel(
        &self,
        (context, problem): (&Context, &Problem),
        rows: Range<usize>,
        is_timed: bool,
    ) -> Result<(Matrix<Value>, Report)> {
        let a = problem.upload(context, &self.a.slice_rows(rows.clone())?).await?;
        let mask = (problem.mask.as_ref())
            .map(|mask| context.upload_untyped(mask.matrix.slice_rows(rows.clone())?))
            .transpose()?;
        // The result so far, one block's and their merging are held together.
        let shares = if self.rights.len() > 1 { 3 } else { 1 };
        let cap = problem.options.cap.map(|cap| cap / shares);
        let mut options = Options { cap, is_timed, ..problem.options.clone() };
        let diagonal = &mut options.pruning.diagonal;
        *diagonal = diagonal.map(|offset| offset.saturating_add(rows.start as i64));

        let times = |b| {
            let matmul = a.matmul(oriented(b, self.is_transposed));
            problem.masked(matmul, mask.as_ref()).with_options(options.clone()).reported()
        };
        let (mut panel, mut report) = times(&self.rights[0]).await?;
        for b in &self.rights[1..] {
            let (more, work) = times(b).await?;
            report.absorb(work);
            panel = panel.merged(&more, &options, &mut report).await?;
        }
        Ok((panel, report))
    }
}

/// The operand's matrix without the entries of its other columns. It is hypersparse if its row offsets
/// would take much of a binding.
fn only_columns(b: &HostOperand, columns: Range<usize>, binding: u64) -> Result<HostMatrix> {
    let keeps =
        |row, column| columns.contains(&if b.is_transposed { row } else { column as usize });
    let block = match columns.len() < b.shape().1 {
        true => by_kind!(b.matrix.kind(), T => {
            (&b.matrix.stored_rows::<T>()?.filter(|row, column, _| keeps(row, column))?).into()
        }),
        false => b.matrix.clone(),
    };
    if 4 * block.rows as u64 > binding / 2 { block.to_hypersparse() } else { Ok(block) }
}
