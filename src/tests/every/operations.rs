//! Every operation, on a device and in the reference.

use super::answer::{Answer, stacked};
use super::operands::{Host, Resident};
use crate::reference::{self as host, Sieve};
use crate::tests::entrywise::MINUS;
use crate::{
    Context, Csr, Dense, Format, GramKernel, GramMethod, Hypersparse, Mask, Method, Monoid,
    Operator, Result, Select, Semiring, Triplets,
};

pub struct Operation {
    pub name: &'static str,
    pub on_device: fn(&Context, &Host, &Resident) -> Result<Csr<f32>>,
    pub on_host: fn(&Host) -> Result<Csr<f32>>,
}

const PLAIN: &Semiring = &Semiring::PLUS_TIMES;

fn product(h: &Host, sieve: Sieve<f32>) -> Result<Csr<f32>> {
    host::matmul_sieved(&h.a, &h.b, PLAIN, &sieve)
}

fn all<'a>() -> Sieve<'a, f32> {
    Sieve::default()
}

fn gram(h: &Host) -> Result<Dense<f32>> {
    host::gram(&h.a, &h.like_a, GramKernel::Linear, PLAIN)
}

/// A cap that takes a result of these rows in a few panels.
fn cap(h: &Host) -> u64 {
    4000 + 60 * (h.a.cols() * h.b.cols()).isqrt() as u64 + 8 * h.a.cols() as u64
}

fn pairs(h: &Host) -> Vec<(u32, u32)> {
    let rows = h.a.rows() as u32;
    (0..2 * rows).map(|pair| (pair / 2, pair * 7 % rows)).collect()
}

/// Those of two matrices, one after the other, so that some repeat.
fn triplets(h: &Host) -> impl Iterator<Item = (u32, u32, f32)> {
    h.like_a.triplets().chain(h.a.triplets())
}

macro_rules! operations {
    (|$gpu:ident, $h:ident, $d:ident| $($name:literal: $on_device:expr => $on_host:expr,)*) => {
        #[allow(unused_variables, reason = "each uses some of them")]
        pub const OPERATIONS: &[Operation] = &[$(Operation {
            name: $name,
            on_device: |$gpu, $h, $d| $on_device.answer(),
            on_host: |$h| $on_host.answer(),
        }),*];
    };
}

operations! { |gpu, h, d|
    "upload": gpu.upload(&h.a) => h.a.clone(),
    "upload_dense": gpu.upload_dense(&h.x)?.to_matrix().wait() => h.x.clone(),
    "upload_hypersparse": {
        let a = Hypersparse::from_triplets(h.a.rows(), h.a.cols(), h.a.triplets())?;
        gpu.upload_hypersparse(&a)
    } => h.a.clone(),
    "to_format": {
        let bitmap = d.a.to_format(Format::Bitmap).wait()?;
        bitmap.to_format(Format::Hypersparse).wait()
    } => h.a.clone(),
    "to_dense": d.mask.to_dense(0.0).wait() => {
        let mut cells = vec![0.0; h.mask.rows() * h.mask.cols()];
        (h.mask.triplets()).for_each(|(row, column, value)| cells[row as usize * h.mask.cols() + column as usize] = value);
        Dense::new(h.mask.rows(), h.mask.cols(), cells)
    },
    "transpose": d.a.transpose().wait() => host::transpose(&h.a),

    "matmul": d.a.matmul(&d.b).wait() => product(h, all()),
    "row merge": d.a.matmul(&d.b).method(Method::RowMerge).wait() => product(h, all()),
    "matmul of transposes": d.b.t().matmul(d.a.t()).wait() => host::transpose(&product(h, all())?),
    "panels": {
        let mut panels = d.a.matmul(&d.b).memory(cap(h)).panels().wait()?;
        stacked(panels.cols(), || panels.next_panel().wait())
    } => product(h, all()),
    "matmul_from_host": gpu.matmul_from_host(&h.a, &d.b).wait() => product(h, all()),
    "mask": d.a.matmul(&d.b).mask(&d.mask).wait() => product(h, all().mask(&h.mask)),
    "bucketed dot by value": {
        d.a.matmul(&d.b).mask(Mask::from(&d.mask).by_value()).method(Method::BucketedDot).wait()
    } => product(h, all().mask(&h.mask).by_value()),
    "complement": {
        d.a.matmul(&d.b).mask(Mask::from(&d.mask).complement()).wait()
    } => product(h, all().mask(&h.mask).complement()),
    "top_k": d.a.matmul(&d.b).top_k(3).no_diagonal().wait() => product(h, all().top_k(3).no_diagonal()),
    "threshold": d.a.matmul(&d.b).threshold(0.25).wait() => product(h, all().threshold(0.25)),
    "plan": {
        let (plan, mut c) = d.a.map(MINUS, 1.0).wait()?.matmul(&d.b).plan().wait()?;
        gpu.run([&plan.refill(&d.a, &d.b, &mut c).wait()?]).wait().and(Ok(c))
    } => product(h, all()),
    "transpose_plan": {
        let (plan, mut c) = d.a.map(MINUS, 1.0).wait()?.transpose_plan().wait()?;
        gpu.run([&plan.refill(&d.a, &mut c).wait()?]).wait().and(Ok(c))
    } => host::transpose(&h.a),

    "matmul_dense": d.a.matmul_dense(&d.x).wait() => host::matmul_dense(&h.a, &h.x, PLAIN),
    "steps": {
        let (mut x, mut y) = (d.by_column.cast::<f32>().wait()?, d.by_row.cast::<f32>().wait()?);
        let steps = [x.copy_step(&d.by_column).wait()?, d.a.matmul_dense(&x).step(&mut y).wait()?];
        gpu.run(&steps).wait().and(Ok(y))
    } => host::matmul_dense(&h.a, &h.by_column, PLAIN),
    "gram": d.a.gram(&d.like_a).wait() => gram(h),
    "gram by dense vectors": d.a.gram(&d.like_a).method(GramMethod::DenseVector).wait() => gram(h),
    "gram panels": {
        let mut panels = d.a.gram(&d.like_a).memory(cap(h) / 3).panels().wait()?;
        stacked(panels.cols(), || panels.next_panel().wait())
    } => gram(h),
    "dot": d.u.dot(&d.v).wait() => host::dot(&h.u, &h.v, PLAIN),
    "row_dots": d.a.row_dots(&d.like_a, &pairs(h)).wait() => host::row_dots(&h.a, &h.like_a, &pairs(h), PLAIN),
    "triangles": d.graph.triangles().wait() => host::triangles(&h.graph),

    "matrix_from_triplets": {
        let (rows, columns, values): (Vec<_>, Vec<_>, Vec<_>) = triplets(h).collect();
        let lists = Triplets::on_host(&rows, &columns, &values);
        gpu.matrix_from_triplets(h.a.rows(), h.a.cols(), lists, Operator::Plus).wait()
    } => host::matrix_from_triplets(h.a.rows(), h.a.cols(), triplets(h), Operator::Plus),
    "matrix_from_parts": {
        let a = d.a.to_format(Format::Sparse).wait()?;
        let (row_offsets, columns) = a.pattern().wait()?;
        gpu.matrix_from_parts(a.rows(), a.cols(), &row_offsets, &columns, &a.values()?).wait()
    } => h.a.clone(),
    "select": d.a.select(Select::Upper).wait() => host::select(&h.a, Select::Upper),
    "select_values": d.a.select_values("a < b", 0.25).wait() => host::select_values(&h.a, "a < b", 0.25),
    "map": d.a.map(MINUS, 2.0).wait() => host::map(&h.a, MINUS, 2.0),
    "union": d.a.union(&d.like_a, MINUS).wait() => host::union(&h.a, &h.like_a, MINUS),
    "intersection": d.a.intersection(&d.like_a, MINUS).wait() => host::intersection(&h.a, &h.like_a, MINUS),
    "scale_rows": d.a.scale_rows(&d.by_row, MINUS).wait() => host::scale_rows(&h.a, &h.by_row, MINUS),
    "scale_columns": {
        d.a.scale_columns(&d.by_column, MINUS).wait()
    } => host::scale_columns(&h.a, &h.by_column, MINUS),
    "reduce": d.a.reduce(Monoid::Plus).wait() => host::reduce(&h.a, Monoid::Plus),
    "reduce_rows": d.a.reduce_rows(Monoid::Min).wait() => host::reduce_rows(&h.a, Monoid::Min),
    "cast and exact_sum": {
        d.a.cast::<u32>().wait()?.exact_sum().wait()
    } => host::exact_sum(&host::cast(&h.a)?),
}
