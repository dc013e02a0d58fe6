//! One set of operands that every operation can take.

use crate::num_complex::Complex64;
use crate::value::by_kind;
use crate::{Context, Csr, DenseMatrix, Matrix, Result, ScalarKind, Value};

/// With a result of m×n, and an inner size of k.
#[derive(Clone)]
pub(crate) struct Operands<Sparse, Cells> {
    /// m×k, both.
    pub a: Sparse,
    pub like_a: Sparse,
    /// k×n.
    pub b: Sparse,
    /// m×n.
    pub mask: Sparse,
    /// m×m.
    pub graph: Sparse,
    /// 1×k and k×1.
    pub u: Sparse,
    pub v: Sparse,
    /// k×some, m×1 and k×1.
    pub x: Cells,
    pub by_row: Cells,
    pub by_column: Cells,
}

/// Those of a context, in any scalar.
pub(crate) type Untyped = Operands<Matrix<Value>, DenseMatrix<Value>>;

impl<Sparse, Cells> Operands<Sparse, Cells> {
    /// `a` gives the left operands and `b` the other sparse ones, from a number of their own and a
    /// shape. `width` is that of `x`.
    pub(crate) fn of(
        [m, k, n, width]: [u32; 4],
        a: impl Fn(u64, u32, u32) -> Sparse,
        b: impl Fn(u64, u32, u32) -> Sparse,
        dense: impl Fn(u32, u32) -> Cells,
    ) -> Self {
        Self {
            a: a(0, m, k),
            like_a: a(1, m, k),
            b: b(2, k, n),
            mask: b(3, m, n),
            graph: b(4, m, m),
            u: a(5, 1, k),
            v: b(6, k, 1),
            x: dense(k, width),
            by_row: dense(m, 1),
            by_column: dense(k, 1),
        }
    }

    /// `sparse` also gets each operand's number.
    pub(crate) fn convert<S, C>(
        &self,
        sparse: impl Fn(u64, &Sparse) -> Result<S>,
        dense: impl Fn(&Cells) -> Result<C>,
    ) -> Result<Operands<S, C>> {
        Ok(Operands {
            a: sparse(0, &self.a)?,
            like_a: sparse(1, &self.like_a)?,
            b: sparse(2, &self.b)?,
            mask: sparse(3, &self.mask)?,
            graph: sparse(4, &self.graph)?,
            u: sparse(5, &self.u)?,
            v: sparse(6, &self.v)?,
            x: dense(&self.x)?,
            by_row: dense(&self.by_row)?,
            by_column: dense(&self.by_column)?,
        })
    }
}

impl Untyped {
    pub(super) fn kind(&self) -> ScalarKind {
        self.a.kind()
    }

    /// What a multiple of a quarter stands for among these operands' values.
    pub(super) fn value(&self, quarters: f64) -> Value {
        value(self.kind(), quarters)
    }
}

/// A value for each small multiple of a quarter, such that sums of products are exact in any order.
/// Those of `f64` need more bits than `f32` has, and those of integers wrap.
fn value(kind: ScalarKind, quarters: f64) -> Value {
    let scale = if kind.part() == ScalarKind::F64 { 1.0 + 1.0 / 4096.0 } else { 1.0 };
    match kind {
        ScalarKind::Bool => Value::Bool(quarters > 0.0),
        ScalarKind::I32 | ScalarKind::U32 | ScalarKind::I64 => {
            Value::I64(((4.0 * quarters) as i64).wrapping_mul(0x0123_4567_09ab_cdef))
        }
        ScalarKind::F32 | ScalarKind::F64 | ScalarKind::C64 | ScalarKind::C128 => {
            Value::C128(Complex64::new(quarters, 0.25 - quarters / 2.0) * scale)
        }
    }
    .cast(kind)
}

/// A matrix of the catalogue, with each value made one of those above.
pub(super) fn upload(
    context: &Context,
    matrix: &Csr<f64>,
    kind: ScalarKind,
) -> Result<Matrix<Value>> {
    let values = matrix.values().iter().map(|real| value(kind, (real * 2.0).round() / 4.0));
    by_kind!(kind, T => {
        let typed = matrix.with_values(values.filter_map(Value::get::<T>))?;
        Ok(context.upload(&typed)?.untyped())
    })
}
