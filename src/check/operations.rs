//! Every operation, as a call that any context can make in any scalar.

use super::answer::{Answer, IntoAnswer, download, stacked};
use super::operands::Untyped;
use crate::value::{Element, by_kind};
use crate::{
    ConjugateGradients, Context, Csr, Dense, DenseMatrix, Format, GramKernel, GramMethod,
    Hypersparse, LiveTriplets, Mask, Matrix, Method, Monoid, Operator, Result, Scalar, ScalarKind,
    Select, Semiring, Triplets, Value, reference,
};

pub(crate) struct Operation {
    pub name: &'static str,
    pub(super) takes: Takes,
    /// Takes a context, the operands on the host, and the same in that context.
    pub call: fn(&Context, &Untyped, &Untyped) -> Result<Answer>,
}

/// The scalars on which an operation has a meaning.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Takes {
    Any,
    Ordered,
    /// `f32` and `f64`, whose results are rounded.
    Floats,
}

impl Takes {
    pub(super) fn includes(self, kind: ScalarKind) -> bool {
        match self {
            Self::Any => true,
            Self::Ordered => !kind.is_complex(),
            Self::Floats => matches!(kind, ScalarKind::F32 | ScalarKind::F64),
        }
    }

    /// Twice the error that a kernel function may have, since the host may have it too.
    pub(super) fn slack(self, kind: ScalarKind) -> f64 {
        match (self, kind) {
            (Self::Floats, ScalarKind::F32) => 2e-5,
            (Self::Floats, _) => 2e-12,
            _ => 0.0,
        }
    }
}

/// An operator that shows the order of its operands.
const MINUS: &str = "a - b";

/// A cap that takes a result of these rows in a few panels.
fn cap(h: &Untyped) -> u64 {
    let (m, k, n) = (h.a.rows(), h.a.cols(), h.b.cols());
    let for_large_operands = (m * n + 8 * k).saturating_sub(4096) / 2;
    let words = 1000 + 15 * (k * n).isqrt() + 2 * k + for_large_operands;
    words as u64 * h.kind().bytes()
}

/// Two pairs for each of so many rows.
pub(crate) fn pairs(rows: usize) -> Vec<(u32, u32)> {
    let rows = rows as u32;
    (0..2 * rows).map(|pair| (pair / 2, pair * 7 % rows)).collect()
}

/// Some of so many rows, out of order and with repeats.
pub(crate) fn listed(rows: usize) -> Vec<u32> {
    pairs(rows).into_iter().map(|(_, row)| row).collect()
}

/// The cells of a matrix, in the format of a dense one.
fn full(matrix: &Matrix<Value>) -> Result<Matrix<Value>> {
    matrix.to_dense(Value::U32(0).cast(matrix.kind())).wait()?.to_matrix().wait()
}

/// A system of so many rows that a few iterations solve. Row i of its solution is i mod 7, and a half.
fn system(gpu: &Context, kind: ScalarKind, rows: usize) -> Result<ConjugateGradients<Value>> {
    let last = rows.saturating_sub(1) as u32;
    let sides = (0..last).flat_map(|row| [(row, row + 1, -1.0), (row + 1, row, -1.0)]);
    let a =
        Csr::from_triplets(rows, rows, sides.chain((0..rows as u32).map(|row| (row, row, 32.0))))?;
    let x = Dense::new(rows, 1, (0..rows).map(|row| (row % 7) as f64 + 0.5).collect())?;
    let b = reference::matmul_dense(&a, &x, &Semiring::PLUS_TIMES)?;
    by_kind!(kind, T => {
        let b = Context::host().upload_dense(&b)?.cast::<T>().wait()?.download().wait()?;
        let a = gpu.upload(&reference::cast::<f64, T>(&a)?)?.untyped();
        Ok(a.cg(&gpu.upload_dense(&b)?.untyped()).max_iterations(4))
    })
}

/// The triplets of two matrices, so that some repeat.
fn lists<T: Scalar>(h: &Untyped) -> Result<(Vec<u32>, Vec<u32>, Vec<T>)> {
    let (first, second) = (download::<T>(&h.like_a)?, download::<T>(&h.a)?);
    Ok(first.triplets().chain(second.triplets()).collect())
}

fn vector<T: Scalar>(gpu: &Context, items: Vec<T>) -> Result<DenseMatrix<T>> {
    gpu.upload_dense(&Dense::new(items.len(), 1, items)?)
}

/// The first `count` of these lists.
fn live<T: Scalar>(
    gpu: &Context,
    shape: (usize, usize),
    (rows, columns, values): (Vec<u32>, Vec<u32>, Vec<T>),
    count: usize,
) -> Result<LiveTriplets<Value>> {
    let [rows, columns, count] = [rows, columns, vec![count as u32]].map(|list| vector(gpu, list));
    let values = vector(gpu, values)?.untyped();
    Ok(gpu.live_triplets(shape.0, shape.1, &rows?, &columns?, &values, &count?).wait()?.0)
}

macro_rules! operations {
    (|$gpu:ident, $h:ident, $d:ident| $($name:literal, $takes:ident: $call:expr,)*) => {
        &[$(Operation {
            name: $name,
            takes: Takes::$takes,
            #[allow(unused_variables, reason = "each uses some of them")]
            call: |$gpu, $h, $d| $call.answer(),
        }),*]
    };
}

/// Each public operation. The tests hold these against the reference, and under faults and threads.
pub(crate) const OPERATIONS: &[Operation] = operations! { |gpu, h, d|
    "upload", Any: by_kind!(h.kind(), T => gpu.upload(&download::<T>(&h.a)?)?.untyped()),
    "upload_dense", Any: by_kind!(h.kind(), T => {
        gpu.upload_dense(&h.x.typed::<T>()?.download().wait()?)?.untyped()
    }).to_matrix().wait(),
    "upload_hypersparse", Any: by_kind!(h.kind(), T => {
        let a = download::<T>(&h.a)?;
        gpu.upload_hypersparse(&Hypersparse::from_triplets(a.rows(), a.cols(), a.triplets())?)?.untyped()
    }),
    "to_format", Any: d.a.to_format(Format::Bitmap).wait()?.to_format(Format::Hypersparse).wait(),
    "to_dense", Any: d.mask.to_dense(d.value(0.0)).wait(),
    "transpose", Any: d.a.transpose().wait(),

    "matmul", Any: d.a.matmul(&d.b).wait(),
    "row merge", Any: d.a.matmul(&d.b).method(Method::RowMerge).wait(),
    "matmul of transposes", Any: d.b.t().matmul(d.a.t()).wait(),
    "panels", Any: {
        let mut panels = d.a.matmul(&d.b).memory(cap(h)).panels().wait()?;
        stacked(d.kind(), panels.cols(), || panels.next_panel().wait())
    },
    "matmul_from_host", Any: by_kind!(h.kind(), T => {
        gpu.matmul_from_host(&download::<T>(&h.a)?, &d.b.typed()?).wait()?.untyped()
    }),
    "mask", Any: d.a.matmul(&d.b).mask(&d.mask).wait(),
    "bucketed dot by value", Any: {
        d.a.matmul(&d.b).mask(Mask::from(&d.mask).by_value()).method(Method::BucketedDot).wait()
    },
    "complement", Any: d.a.matmul(&d.b).mask(Mask::from(&d.mask).complement()).wait(),
    "top_k", Ordered: d.a.matmul(&d.b).top_k(3).no_diagonal().wait(),
    "threshold", Ordered: d.a.matmul(&d.b).threshold(d.value(0.25)).wait(),
    "plan", Any: {
        let (plan, mut c) = d.a.map(MINUS, d.value(1.0)).wait()?.matmul(&d.b).plan().wait()?;
        gpu.run([&plan.refill(&d.a, &d.b, &mut c).wait()?]).wait().and(Ok(c))
    },
    "transpose_plan", Any: {
        let (plan, mut c) = d.a.map(MINUS, d.value(1.0)).wait()?.transpose_plan().wait()?;
        gpu.run([&plan.refill(&d.a, &mut c).wait()?]).wait().and(Ok(c))
    },

    "matmul_dense", Any: d.a.matmul_dense(&d.x).wait(),
    "spmm of a transpose", Any: d.a.matmul_dense(&d.by_row).transposed().wait(),
    "steps", Any: {
        let (mut x, mut y) = (d.by_column.cast_to(d.kind()).wait()?, d.by_row.cast_to(d.kind()).wait()?);
        let steps = [x.copy_step(&d.by_column).wait()?, d.a.matmul_dense(&x).step(&mut y).wait()?];
        gpu.run(&steps).wait().and(Ok(y))
    },
    "chain", Any: {
        let mut y = d.by_row.cast_to(d.kind()).wait()?;
        let add = d.a.matmul_dense(&d.by_column).beta(Value::U32(1).cast(d.kind())).step(&mut y).wait()?;
        let once = gpu.chain([&y.copy_step(&d.by_row).wait()?, &add])?;
        gpu.run([&gpu.chain([&add, &once])?]).wait().and(Ok(y))
    },
    "gram", Any: d.a.gram(&d.like_a).wait(),
    "gram by dense vectors", Any: d.a.gram(&d.like_a).method(GramMethod::DenseVector).wait(),
    "gram panels", Any: {
        let mut panels = d.a.gram(&d.like_a).memory(cap(h) / 3).panels().wait()?;
        stacked(d.kind(), panels.cols(), || panels.next_panel().wait())
    },
    "dot", Any: d.u.dot(&d.v).wait(),
    "row_dots", Any: d.a.row_dots(&d.like_a, &pairs(d.a.rows())).wait(),
    "triangles", Any: d.graph.triangles().wait(),

    "matrix_from_triplets", Any: by_kind!(h.kind(), T => {
        let (rows, columns, values) = lists::<T>(h)?;
        let lists = Triplets::on_host(&rows, &columns, &values);
        gpu.matrix_from_triplets(h.a.rows(), h.a.cols(), lists, Operator::Plus).wait()?.untyped()
    }),
    "assembly_plan", Any: by_kind!(h.kind(), T => {
        let (rows, columns, values) = lists::<T>(h)?;
        let zeros = vec![T::ZERO; values.len()];
        let (plan, mut a) = gpu.assembly_plan(h.a.rows(), h.a.cols(), Triplets::on_host(&rows, &columns, &zeros)).wait()?;
        gpu.run([&plan.refill(&vector(gpu, values)?, &mut a).wait()?]).wait().and(Ok(a.untyped()))
    }),
    "live_triplets", Any: {
        let c = by_kind!(h.kind(), T => live(gpu, h.a.shape(), lists::<T>(h)?, h.like_a.nnz())?);
        let mut y = by_kind!(h.kind(), T => gpu.zeros::<T>(h.a.rows(), h.x.cols()).wait()?.untyped());
        gpu.run([&c.add_product_step(Value::U32(1).cast(h.kind()), &d.x, &mut y).wait()?]).wait().and(Ok(y))
    },
    "matrix_from_parts", Any: {
        let a = d.a.to_format(Format::Sparse).wait()?;
        let (row_offsets, columns) = a.pattern().wait()?;
        gpu.matrix_from_parts(a.rows(), a.cols(), &row_offsets, &columns, &a.values()?).wait()
    },
    "select", Any: d.a.select(Select::Upper).wait(),
    "select_values", Ordered: d.a.select_values("a < b", d.value(0.25)).wait(),
    "top_k alone", Ordered: d.a.top_k(2).wait(),
    "map", Any: d.a.map(MINUS, d.value(2.0)).wait(),
    "union", Any: d.a.union(&d.like_a, MINUS).wait(),
    "intersection", Any: d.a.intersection(&d.like_a, MINUS).wait(),
    "scale_rows", Any: d.a.scale_rows(&d.by_row, MINUS).wait(),
    "scale_columns", Any: d.a.scale_columns(&d.by_column, MINUS).wait(),
    "reduce", Any: d.a.reduce(Monoid::Plus).wait(),
    "reduce_rows", Ordered: d.a.reduce_rows(Monoid::Min).wait(),
    "reduce_columns", Ordered: d.a.reduce_columns(Monoid::Min).wait(),
    "subtract", Any: d.a.subtract(&d.like_a).wait(),
    "slice_rows", Any: d.a.slice_rows(d.a.rows() / 3..d.a.rows()).wait(),
    "take_rows", Any: d.a.take_rows(&listed(d.a.rows())).wait(),
    "subtract_plan", Any: {
        let (plan, mut c) = d.a.map(MINUS, d.value(1.0)).wait()?.subtract_plan(&d.like_a).wait()?;
        gpu.run([&plan.refill(&d.a, &d.like_a, &mut c).wait()?]).wait().and(Ok(c))
    },
    "take_rows_plan", Any: {
        let (plan, mut c) = d.a.map(MINUS, d.value(1.0)).wait()?.take_rows_plan(&listed(d.a.rows())).wait()?;
        gpu.run([&plan.refill(&d.a, &mut c).wait()?]).wait().and(Ok(c))
    },
    "steps of values", Any: {
        let (mut b, mut c) = (d.a.cast_to(d.kind()).wait()?, d.a.cast_to(d.kind()).wait()?);
        let map = d.a.map_step(MINUS, d.value(2.0), &mut b).wait()?;
        gpu.run([&map, &b.scale_rows_step(&d.by_row, MINUS, &mut c).wait()?]).wait().and(Ok(c))
    },
    "identity", Any: by_kind!(h.kind(), T => gpu.identity::<T>(h.a.rows()).wait()?.untyped()),
    "to_diagonal", Any: d.by_row.to_diagonal().wait(),
    "diagonal", Any: d.a.diagonal().wait(),
    "cast and exact_sum", Any: d.a.cast::<u32>().wait()?.exact_sum().wait(),

    "zeros", Any: by_kind!(h.kind(), T => gpu.zeros::<T>(h.x.rows(), h.x.cols()).wait()?.untyped()),
    "write", Any: by_kind!(h.kind(), T => {
        let mut x = gpu.zeros::<T>(h.x.rows(), h.x.cols()).wait()?;
        x.write(&h.x.typed()?.download().wait()?).wait().and(Ok(x.untyped()))
    }),
    "evaluate", Any: {
        gpu.evaluate("x - c * v").with("x", &d.x).with("v", &d.by_column).constant("c", d.value(2.0)).wait()
    },
    "dense reduce_columns", Any: d.x.reduce_columns(Monoid::Plus).wait(),
    "cg", Floats: system(gpu, h.kind(), h.a.rows())?.wait()?.cast_to(ScalarKind::I32).wait(),
};

/// The options and formats under which some of those launch other kernels.
pub(super) const VARIATIONS: &[Operation] = operations! { |gpu, h, d|
    "conjugate_transpose", Any: d.a.conjugate_transpose().wait(),
    "matmul in min-plus", Ordered: d.a.matmul(&d.b).semiring(Semiring::MIN_PLUS).wait(),
    "mask by dots", Any: {
        let mask = d.mask.to_format(Format::Hypersparse).wait()?;
        d.a.matmul(&d.b).mask(&mask).wait()
    },
    "mask on a dense operand", Any: d.a.matmul(full(&d.like_a)?.t()).mask(&d.graph).method(Method::BucketedDot).wait(),
    "mask on two dense operands", Any: full(&d.a)?.matmul(full(&d.like_a)?.t()).mask(&d.graph).wait(),
    "plan under a mask", Any: {
        let old = d.a.map(MINUS, d.value(1.0)).wait()?;
        let (plan, mut c) = old.matmul(&d.b).mask(Mask::from(&d.mask).complement()).plan().wait()?;
        let copy = (d.a.to_format(Format::Bitmap).wait()?).to_format(d.a.format()).wait()?;
        gpu.run([&plan.refill(&copy, &d.b, &mut c).wait()?]).wait().and(Ok(c))
    },
    "bottom_k", Ordered: d.a.bottom_k(2).wait(),
    "add", Any: d.a.add(&d.like_a).wait(),
    "map by place", Floats: d.a.map("a + row - column", None).wait(),
    "filter by place", Floats: d.a.select_values("row < column + a", None).wait(),
    "map by exp, log and pow", Floats: d.a.map("exp(a) + log(abs(a) + 1) + pow(2, a)", None).wait(),
    "dense reduce_rows", Ordered: d.x.reduce_rows(Monoid::Max).wait(),
    "dense dots", Any: d.by_row.dots(&d.by_row).wait(),
    "dense norms", Floats: d.x.norms().wait(),
    "cg with Jacobi, as a step", Floats: {
        let mut x = d.by_row.cast_to(d.kind()).wait()?;
        let (step, _) = system(gpu, h.kind(), h.a.rows())?.jacobi().tolerance(1e-14).step(&mut x).wait()?;
        gpu.run([&step; 4]).wait().and(Ok(x))
    },
    "cg with live triplets", Floats: {
        let (rows, mut x) = (h.a.rows(), d.by_row.cast_to(d.kind()).wait()?);
        let places = || Vec::from_iter((0..rows as u32).rev());
        let c = by_kind!(h.kind(), T => live(gpu, (rows, rows), (places(), places(), vec![T::ONE; rows]), rows / 2)?);
        let solve = system(gpu, h.kind(), rows)?.plus(&c).jacobi().tolerance(1e-14);
        gpu.run([&solve.step(&mut x).wait()?.0; 4]).wait().and(Ok(x))
    },
    "gram with itself", Any: d.a.gram(&d.a).wait(),
    "gram by pair-merge", Any: d.a.gram(&d.like_a).method(GramMethod::PairMerge).wait(),
    "gram by pair-merge-cached", Any: d.a.gram(&d.like_a).method(GramMethod::PairMergeCached).wait(),
    "gram by team-search", Any: d.a.gram(&d.like_a).method(GramMethod::TeamSearch).wait(),
    "gram by team-search-cached", Any: d.a.gram(&d.like_a).method(GramMethod::TeamSearchCached).wait(),
    "gram by team-search-paired", Any: d.a.gram(&d.like_a).method(GramMethod::TeamSearchPaired).wait(),
    "gram of cosines", Floats: d.a.gram(&d.like_a).kernel(GramKernel::Cosine).wait(),
    "gram of polynomials", Floats: {
        d.a.gram(&d.like_a).kernel(GramKernel::Polynomial { gamma: 0.5, coef0: 1.0, degree: 2 }).wait()
    },
    "gram of RBFs", Floats: d.a.gram(&d.a).kernel(GramKernel::Rbf { gamma: 0.01 }).wait(),
};
