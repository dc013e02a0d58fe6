//! `wgsparse dot`.

use serde_json::{Number, Value};
use wgsparse::{Context, Matrix, Scalar, with_scalar};

use crate::cli::args::Dot;
use crate::cli::failure::{Failure, Result};
use crate::cli::input::{Input, widening_advice};
use crate::cli::load::{Operands, Request};
use crate::cli::measurement::Measurement;
use crate::cli::runner::Runner;
use crate::cli::summary::{Operation, method_name};

pub fn run(args: &Dot) -> Result<()> {
    let mut operands = Operands::open(&[Request::values(&args.x), Request::values(&args.y)])?;
    let scalar = operands.type_for_work(args.options.common.scalar)?;
    let runner = Runner::open(&args.options, None, scalar)?;
    let (value, operation, measurement) =
        with_scalar!(runner.scalar, T => dot::<T>(operands, args, &runner))?;
    runner.report_value(("value", value), operation, measurement)
}

fn dot<T: Scalar>(
    operands: Operands,
    args: &Dot,
    runner: &Runner,
) -> Result<(Value, Operation, Measurement)> {
    let semiring = args.arithmetic.semiring_on::<T>()?;
    let options = args.options.common.reading.options().semiring(semiring.clone());
    let [mut x, mut y] = operands.read_pair::<T>(&options)?;
    x.cut_to(x.reading.vector_shape())?;
    y.cut_to(y.reading.vector_shape())?;
    let (x_length, y_length) = (length(&x)?, length(&y)?);
    if x_length != y_length {
        return Err(Failure::Shapes(format!(
            "the vectors need the same length, but {} has {x_length} and {} has {y_length}{}",
            x.name,
            y.name,
            widening_advice([(&x, x_length, x.shape().0 == 1), (&y, y_length, y.shape().0 == 1)])
        )));
    }
    let context = runner.context()?;
    let (method, operands) = (method_name(context, "merge-path"), [&x, &y].map(Input::description));
    let formula = Some(("semiring", semiring.to_string()));
    let operation = Operation { formula, ..Operation::new(T::KIND, method, operands.into()) };
    let (x, y) = (as_row(context, &x)?, as_row(context, &y)?);
    let (value, measurement) = runner.value(
        |value: &Option<wgsparse::Value>| (1, 1, value.is_some().into()),
        |time_kernels| {
            x.dot(&y).semiring(semiring.clone()).time_kernels(time_kernels).reported().wait()
        },
    )?;
    Ok((value.map_or(Value::Null, to_json), operation, measurement))
}

fn length<T: Scalar>(vector: &Input<T>) -> Result<usize> {
    match vector.shape() {
        (1, length) | (length, 1) => Ok(length),
        (rows, cols) => Err(Failure::Shapes(format!(
            "{} is {rows}×{cols}, and a vector has one row or one column",
            vector.name
        ))),
    }
}

/// Files hold vectors as columns, whose transposes would otherwise be most of the measured time.
fn as_row<T: Scalar>(context: &Context, vector: &Input<T>) -> Result<Matrix<wgsparse::Value>> {
    let mut row = Context::host().upload_any(&vector.matrix)?;
    if row.rows() != 1 {
        row = row.transpose().wait()?;
    }
    let uploaded = context.upload(&row.download().wait()?);
    Ok(uploaded.map_err(|cause| Failure::named(&vector.name, cause))?.untyped())
}

/// In the fewest digits that name the value in its own type. JSON has no number for `inf`, `-inf`,
/// `NaN` or a complex value, and null means absent, so those are strings.
fn to_json(value: wgsparse::Value) -> Value {
    let text = value.to_string();
    if let Ok(truth) = text.parse::<bool>() {
        truth.into()
    } else if let Ok(whole) = text.parse::<i64>() {
        whole.into()
    } else {
        text.parse().ok().and_then(Number::from_f64).map_or(Value::String(text), Value::Number)
    }
}
