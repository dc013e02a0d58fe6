//! A product whose result is sparse, with its operands on a context: whole, if they fit.

use super::blocks::Blocks;
use crate::host::{Axes, HostDense, HostMask, HostMatrix, HostOperand};
use crate::ops::matmul::options::Options;
use crate::{Context, Error, Format, Mask, Matmul, Matrix, Operand, Result, Value};

/// A product of sparse matrices on the host, checked and renumbered.
pub(super) struct Problem {
    pub a: HostOperand,
    pub b: HostOperand,
    pub mask: Option<HostMask>,
    pub options: Options,
    pub axes: Axes,
}

impl Problem {
    /// Whether every entry of the result is an entry of the mask.
    pub(super) fn lists_its_places(&self) -> bool {
        self.mask.as_ref().is_some_and(|mask| !mask.is_complement)
    }

    /// A full operand stays full under a mask that lists the places, which makes the product an SDDMM.
    pub(super) async fn upload(
        &self,
        context: &Context,
        matrix: &HostMatrix,
    ) -> Result<Matrix<Value>> {
        if matrix.format == Format::Full && self.lists_its_places() {
            let dense = HostDense { shape: matrix.shape(), values: matrix.values.clone() };
            return context.upload_untyped_dense(dense)?.to_matrix().await;
        }
        context.upload_untyped(matrix.clone())
    }

    /// A product with this one's mask, as `mask` has it on a context.
    pub(super) fn masked<'a>(
        &self,
        matmul: Matmul<'a, Value>,
        mask: Option<&'a Matrix<Value>>,
    ) -> Matmul<'a, Value> {
        let Some((mask, reading)) = mask.map(Mask::from).zip(self.mask.as_ref()) else {
            return matmul;
        };
        let mask = if reading.by_value { mask.by_value() } else { mask };
        matmul.mask(if reading.is_complement { mask.complement() } else { mask })
    }
}

pub(super) fn oriented(matrix: &Matrix<Value>, is_transposed: bool) -> Operand<'_, Value> {
    if is_transposed { matrix.t() } else { matrix.into() }
}

pub(super) struct Sparse {
    pub context: Context,
    pub problem: Problem,
    pub operands: Operands,
}

pub(super) enum Operands {
    Whole(Whole),
    Blocks(Blocks),
}

pub(super) struct Whole {
    a: Left,
    b: Matrix<Value>,
    mask: Option<Matrix<Value>>,
}

enum Left {
    Uploaded(Matrix<Value>),
    /// Too large for a binding, and so by rows already. A plain product uploads it run by run.
    OnHost(HostMatrix),
}

impl Sparse {
    pub(super) async fn new(context: &Context, mut problem: Problem) -> Result<Self> {
        for operand in [&mut problem.a, &mut problem.b] {
            if operand.is_transposed && is_too_wide(&operand.matrix, context) {
                *operand = operand.by_rows()?.into();
            }
        }
        let operands = match Whole::new(context, &problem).await {
            Err(Error::Limit { .. }) => Operands::Blocks(Blocks::new(context, &problem).await?),
            whole => Operands::Whole(whole?),
        };
        Ok(Self { context: context.clone(), problem, operands })
    }
}

/// Whether the device could take a matrix, whole or in blocks, and then have no room for the
/// transpose, which has an offset for every column.
fn is_too_wide(matrix: &HostMatrix, context: &Context) -> bool {
    let ((rows, cols), binding) = (matrix.shape(), context.device_info().max_binding_bytes());
    let offset_bytes = 4 * (cols as u64 + 1).next_multiple_of(64);
    offset_bytes + 4 * matrix.pattern.nnz() as u64 > binding
        && (cols > rows || offset_bytes > binding / 2)
}

impl Whole {
    /// A matrix that has several parts is uploaded once.
    async fn new(context: &Context, problem: &Problem) -> Result<Self> {
        let Problem { a, b, mask, options, .. } = problem;
        let right = problem.upload(context, &b.matrix).await?;
        let left = match a.matrix.is_same(&b.matrix) {
            true => Ok(right.clone()),
            false => problem.upload(context, &a.matrix).await,
        };
        let left = match left {
            Err(Error::Limit { .. }) if mask.is_none() && options.pruning.keeps_all() => {
                return Ok(Self { a: Left::OnHost(a.by_rows()?), b: right, mask: None });
            }
            left => left?,
        };
        let mask = match mask {
            None => None,
            Some(mask) if mask.matrix.is_same(&a.matrix) => Some(left.clone()),
            Some(mask) if mask.matrix.is_same(&b.matrix) => Some(right.clone()),
            Some(mask) => Some(context.upload_untyped(mask.matrix.clone())?),
        };
        Ok(Self { a: Left::Uploaded(left), b: right, mask })
    }

    pub(super) fn matmul(&self, context: &Context, problem: &Problem) -> Matmul<'_, Value> {
        let b = oriented(&self.b, problem.b.is_transposed);
        let matmul = match &self.a {
            Left::Uploaded(a) => oriented(a, problem.a.is_transposed).matmul(b),
            Left::OnHost(a) => context.matmul_untyped_from_host(a.clone(), b),
        };
        problem.masked(matmul, self.mask.as_ref()).with_options(problem.options.clone())
    }
}
