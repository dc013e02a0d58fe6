//! Every operation of the library's own table, with the reference's answer to it.

use super::operands::{Host, Resident};
use crate::check::answer::IntoAnswer;
use crate::check::operations::{self, listed, pairs};
use crate::reference::{self as host, Sieve};
use crate::tests::entrywise::MINUS;
use crate::{Context, Csr, Dense, GramKernel, Monoid, Operator, Result, Select, Semiring};

pub struct Operation {
    pub name: &'static str,
    pub on_device: fn(&Context, &Host, &Resident) -> Result<Csr<f32>>,
    pub on_host: fn(&Host) -> Result<Csr<f32>>,
}

const PLAIN: &Semiring = &Semiring::PLUS_TIMES;

fn in_f32(result: impl IntoAnswer) -> Result<Csr<f32>> {
    result.answer()?.cast().wait()?.download().wait()
}

fn call(name: &str, gpu: &Context, h: &Host, d: &Resident) -> Result<Csr<f32>> {
    let untyped = |typed: &Resident| typed.convert(|_, it| Ok(it.untyped()), |it| Ok(it.untyped()));
    let host = Context::host();
    let h = h.convert(|_, matrix| host.upload(matrix), |cells| host.upload_dense(cells))?;
    let operation = operations::OPERATIONS.iter().find(|operation| operation.name == name);
    in_f32((operation.unwrap().call)(gpu, &untyped(&h)?, &untyped(d)?))
}

fn product(h: &Host, sieve: Sieve<f32>) -> Result<Csr<f32>> {
    host::matmul_sieved(&h.a, &h.b, PLAIN, &sieve)
}

fn all<'a>() -> Sieve<'a, f32> {
    Sieve::default()
}

fn gram(h: &Host) -> Result<Dense<f32>> {
    host::gram(&h.a, &h.like_a, GramKernel::Linear, PLAIN)
}

fn assembled(h: &Host) -> Result<Csr<f32>> {
    let triplets = h.like_a.triplets().chain(h.a.triplets());
    host::matrix_from_triplets(h.a.rows(), h.a.cols(), triplets, Operator::Plus)
}

macro_rules! operations {
    (|$h:ident| $($name:literal => $on_host:expr,)*) => {
        pub const OPERATIONS: &[Operation] = &[$(Operation {
            name: $name,
            on_device: |gpu, h, d| call($name, gpu, h, d),
            on_host: |$h| in_f32($on_host),
        }),*];
    };
}

operations! { |h|
    "upload" => h.a.clone(),
    "upload_dense" => h.x.clone(),
    "upload_hypersparse" => h.a.clone(),
    "to_format" => h.a.clone(),
    "to_dense" => {
        let mut cells = vec![0.0; h.mask.rows() * h.mask.cols()];
        (h.mask.triplets()).for_each(|(row, column, value)| cells[row as usize * h.mask.cols() + column as usize] = value);
        Dense::new(h.mask.rows(), h.mask.cols(), cells)
    },
    "transpose" => host::transpose(&h.a),

    "matmul" => product(h, all()),
    "row merge" => product(h, all()),
    "matmul of transposes" => host::transpose(&product(h, all())?),
    "panels" => product(h, all()),
    "matmul_from_host" => product(h, all()),
    "mask" => product(h, all().mask(&h.mask)),
    "bucketed dot by value" => product(h, all().mask(&h.mask).by_value()),
    "complement" => product(h, all().mask(&h.mask).complement()),
    "top_k" => product(h, all().top_k(3).no_diagonal()),
    "threshold" => product(h, all().threshold(0.25)),
    "plan" => product(h, all()),
    "transpose_plan" => host::transpose(&h.a),

    "matmul_dense" => host::matmul_dense(&h.a, &h.x, PLAIN),
    "spmm of a transpose" => host::matmul_dense(&host::transpose(&h.a)?, &h.by_row, PLAIN),
    "steps" => host::matmul_dense(&h.a, &h.by_column, PLAIN),
    "chain" => {
        let product = host::matmul_dense(&h.a, &h.by_column, PLAIN)?;
        let sums = product.values().iter().zip(h.by_row.values()).map(|(a, b)| a + b);
        Dense::new(h.a.rows(), 1, sums.collect())
    },
    "gram" => gram(h),
    "gram by dense vectors" => gram(h),
    "gram panels" => gram(h),
    "dot" => host::dot(&h.u, &h.v, PLAIN),
    "row_dots" => host::row_dots(&h.a, &h.like_a, &pairs(h.a.rows()), PLAIN),
    "triangles" => host::triangles(&h.graph),

    "matrix_from_triplets" => assembled(h),
    "assembly_plan" => assembled(h),
    "live_triplets" => host::matmul_dense(&h.like_a, &h.x, PLAIN),
    "matrix_from_parts" => h.a.clone(),
    "select" => host::select(&h.a, Select::Upper),
    "select_values" => host::select_values(&h.a, "a < b", 0.25),
    "top_k alone" => host::top_k(&h.a, 2),
    "map" => host::map(&h.a, MINUS, 2.0),
    "union" => host::union(&h.a, &h.like_a, MINUS),
    "intersection" => host::intersection(&h.a, &h.like_a, MINUS),
    "scale_rows" => host::scale_rows(&h.a, &h.by_row, MINUS),
    "scale_columns" => host::scale_columns(&h.a, &h.by_column, MINUS),
    "reduce" => host::reduce(&h.a, Monoid::Plus),
    "reduce_rows" => host::reduce_rows(&h.a, Monoid::Min),
    "reduce_columns" => host::reduce_columns(&h.a, Monoid::Min),
    "subtract" => host::subtract(&h.a, &h.like_a),
    "slice_rows" => h.a.slice_rows(h.a.rows() / 3..h.a.rows()),
    "take_rows" => host::take_rows(&h.a, &listed(h.a.rows())),
    "subtract_plan" => host::subtract(&h.a, &h.like_a),
    "take_rows_plan" => host::take_rows(&h.a, &listed(h.a.rows())),
    "steps of values" => host::scale_rows(&host::map(&h.a, MINUS, 2.0)?, &h.by_row, MINUS),
    "identity" => host::identity::<f32>(h.a.rows()),
    "to_diagonal" => host::to_diagonal(&h.by_row),
    "diagonal" => host::diagonal(&h.a),
    "cast and exact_sum" => host::exact_sum(&host::cast(&h.a)?),

    "zeros" => Dense::filled(h.x.rows(), h.x.cols(), 0f32),
    "write" => h.x.clone(),
    "evaluate" => {
        let cell = |(place, x)| x - 2.0 * h.by_column.values()[place / h.x.cols()];
        Dense::<f32>::new(h.x.rows(), h.x.cols(), h.x.values().iter().enumerate().map(cell).collect())
    },
    "dense reduce_columns" => {
        let sum = |column| h.x.values().iter().skip(column).step_by(h.x.cols()).sum();
        Dense::<f32>::new(1, h.x.cols(), (0..h.x.cols()).map(sum).collect())
    },
    "cg" => Dense::new(h.a.rows(), 1, (0..h.a.rows() as i32).map(|row| row % 7).collect()),
}

#[test]
fn each_operation_has_its_reference() {
    let names = operations::OPERATIONS.iter().map(|operation| operation.name);
    assert_eq!(Vec::from_iter(OPERATIONS.iter().map(|it| it.name)), Vec::from_iter(names));
}
