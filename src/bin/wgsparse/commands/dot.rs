//! `wgsparse dot`.

use serde_json::{Number, Value};
use wgsparse::{Csr, Scalar, Semiring, reference};

use crate::args::Dot;
use crate::failure::{Failure, Result};
use crate::input::{Input, widening_advice};
use crate::measurement::{Measurement, Work};
use crate::numbering::Numbering;
use crate::operand::{Operand, Uploader};
use crate::runner::Runner;
use crate::summary::Operation;

pub fn run(args: &Dot) -> Result<()> {
    let runner = Runner::open(&args.options, None)?;
    let (value, operation, measurement) = with_scalar!(runner.choose_scalar(), dot(args, &runner))?;
    runner.report_value(("value", value), operation, measurement)
}

fn dot<T: Scalar>(args: &Dot, runner: &Runner) -> Result<(Value, Operation, Measurement)> {
    let semiring = args.arithmetic.semiring_on::<T>()?;
    let options = args.options.common.reading.options().semiring(semiring.clone());
    let [mut x, mut y] = Input::<T>::read_pair(&args.x, &args.y, &options)?;
    x.cut_to(x.reading.vector_shape())?;
    y.cut_to(y.reading.vector_shape())?;
    let (x_length, y_length) = (length(&x)?, length(&y)?);
    if x_length != y_length {
        return Err(Failure::Shapes(format!(
            "the vectors need the same length, but {} has {x_length} and {} has {y_length}{}",
            x.name,
            y.name,
            widening_advice([(&x, x_length, x.rows == 1), (&y, y_length, y.rows == 1)])
        )));
    }
    let (method, operands) =
        (runner.engine.method_name("merge-path"), [&x, &y].map(Input::description));
    let formula = Some(("semiring", semiring.to_string()));
    let operation = Operation { formula, ..Operation::new(T::KIND, method, operands.into()) };
    let (_, [x, y]) = Numbering::squeeze([x, y], 0)?;
    let (x, y) = (as_row(x)?, as_row(y)?);
    let size = |value: &Option<T>| (1, 1, value.is_some().into());
    let (value, measurement) = match runner.engine.context() {
        None => {
            let products = matches(&x.matrix, &y.matrix)?;
            runner.value(size, |_| {
                Ok((reference::dot(&x.matrix, &y.matrix, semiring)?, Work::on_host(products)))
            })?
        }
        Some(gpu) => {
            let mut uploader = Uploader::new(gpu, false);
            let (x, y) = (uploader.upload(&x)?, uploader.upload(&y)?);
            drop(uploader);
            runner.value(size, |time_kernels| {
                let dot = x.dot(&y).semiring(semiring.clone()).time_kernels(time_kernels);
                dot.reported().wait().map(|(value, report)| (value, report.into()))
            })?
        }
    };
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
fn as_row<T: Scalar>(vector: Operand<T>) -> Result<Operand<T>> {
    Ok(Operand { matrix: vector.oriented(vector.matrix.rows() != 1)?, ..vector })
}

/// How many indices two vectors share.
fn matches<T: Scalar>(x: &Csr<T>, y: &Csr<T>) -> Result<u64> {
    let count =
        reference::dot::<u32>(&reference::cast(x)?, &reference::cast(y)?, &Semiring::PLUS_PAIR)?;
    Ok(count.map_or(0, u64::from))
}

/// In the fewest digits that name the value in its own type. JSON has no number for `inf`, `-inf`
/// and `NaN`, and null means absent, so those are strings.
fn to_json<T: Scalar>(value: T) -> Value {
    let text = format!("{value:?}");
    if let Ok(truth) = text.parse::<bool>() {
        truth.into()
    } else if let Ok(whole) = text.parse::<i64>() {
        whole.into()
    } else {
        text.parse().ok().and_then(Number::from_f64).map_or(Value::String(text), Value::Number)
    }
}
