//! `wgsparse compare`.

use std::num::NonZeroU32;
use std::time::Duration;

use wgsparse::{Comparison, Context, Error, Scalar, with_scalar};

use crate::cli::args::Compare;
use crate::cli::failure::{Failure, Result};
use crate::cli::load::Operands;
use crate::cli::measurement::median;
use crate::cli::progress::Progress;
use crate::cli::run::Run;
use crate::cli::summary::{Summary, time_text};
use crate::cli::{console, engine, product};

const DEFAULT_REPEATS: NonZeroU32 = NonZeroU32::new(3).unwrap();

pub fn run(args: &Compare) -> Result<()> {
    let common = &args.common;
    let mut operands = product::open(&args.product)?;
    let scalar = operands.type_for_work(common.scalar)?;
    let contexts = [
        &engine::open(args.backend, &common.device, scalar)?,
        &engine::open(args.against, &common.device, scalar)?,
    ];
    let scalar = engine::choose_scalar(common, scalar, &contexts);
    let (comparison, [first, second]) =
        with_scalar!(scalar, T => compare::<T>(operands, args, contexts))?;
    let Comparison { difference, has_compared_values: has_values, .. } = comparison;
    if !has_values {
        console::notice("no bound covers your own semiring on floats: comparing the patterns only");
    }

    let printed = if common.json {
        let mut object = first.json(true);
        object["against"] = second.json(true);
        object["agree"] = difference.is_none().into();
        object["values_compared"] = has_values.into();
        object["difference"] = difference.clone().into();
        console::print(object)
    } else {
        let subject = if has_values { "results" } else { "patterns" };
        let verdict = if difference.is_none() { "agree" } else { "DISAGREE" };
        console::print(format_args!(
            "{}\n{}\n\n{}\n\nthe {subject} {verdict}",
            first.text(false),
            second.cost_text(false),
            table([&first, &second])
        ))
    };
    difference.map_or(printed, |difference| Err(Failure::Disagreement(difference)))
}

fn compare<T: Scalar>(
    operands: Operands,
    args: &Compare,
    contexts: [&Context; 2],
) -> Result<(Comparison, [Summary; 2])> {
    let (product, operands) = product::read::<T>(operands, &args.product, &args.common)?;
    let comparison = match Progress::new("comparing").during(|| product.compare(contexts).wait()) {
        Err(Error::InvalidArgument(cause)) => return Err(Failure::Usage(cause)),
        comparison => comparison?,
    };
    let summary = |context: &Context| -> Result<_> {
        let prepared = product.prepare(context).wait()?;
        let run = |time_kernels| Run::start(&prepared, time_kernels)?.finish(|_| ());
        let repeats = args.common.repeat.unwrap_or(DEFAULT_REPEATS);
        let mut measurement = median(context, repeats, &|| run(false))?;
        // Timing kernels slows the whole, so that gets a run of its own.
        if !measurement.report.kernels().is_empty() {
            measurement.report = run(true)?.report;
        }
        let operation = product::operation::<T>(&args.product, context, operands.clone());
        Ok(Summary { context: context.clone(), operation, measurement })
    };
    Ok((comparison, [summary(contexts[0])?, summary(contexts[1])?]))
}

/// Every kernel that either side launched, and then the whole product.
fn table(sides: [&Summary; 2]) -> String {
    let [first, second] = sides.map(|side| side.backend());
    let ratio = format!("{first}/{second}");
    let mut rows = vec![["kernel".into(), format!("{first} ms"), format!("{second} ms"), ratio]];
    let kernels = sides.map(|side| side.measurement.report.kernels());
    for name in kernels.into_iter().flatten().map(|kernel| kernel.name()) {
        if rows[1..].iter().all(|row| row[0] != name) {
            rows.push(row(
                name,
                kernels.map(|side| side.iter().find(|k| k.name() == name)?.time()),
            ));
        }
    }
    rows.push(row("whole product", sides.map(|side| Some(side.measurement.time))));
    console::table(&rows, 1)
}

fn row(name: &str, [first, second]: [Option<Duration>; 2]) -> [String; 4] {
    let ratio = first.zip(second).map(|(first, second)| first.div_duration_f64(second));
    let ratio = ratio.filter(|ratio| ratio.is_finite()).map_or("-".into(), |r| format!("{r:.2}"));
    [name.into(), time_text(first), time_text(second), ratio]
}
