//! `wgsparse compare`.

use std::num::NonZeroU32;
use std::time::Duration;

use wgsparse::Scalar;

use crate::agreement::{Standard, first_difference};
use crate::args::Compare;
use crate::console;
use crate::engine::{Engine, choose_scalar};
use crate::failure::{Failure, Result};
use crate::measurement::median;
use crate::product::{Problem, Product};
use crate::progress::Progress;
use crate::summary::{Summary, time_text};

const DEFAULT_REPEATS: NonZeroU32 = NonZeroU32::new(3).unwrap();

pub fn run(args: &Compare) -> Result<()> {
    let common = &args.common;
    args.product.check()?;
    let engines = [&Engine::open(args.backend, common)?, &Engine::open(args.against, common)?];
    let scalar = choose_scalar(common, &engines);
    let standard = Standard::of(&args.product, scalar)?;
    let has_values = !matches!(standard, Standard::PatternOnly);
    if !has_values {
        console::notice("no bound covers your own semiring on floats: comparing the patterns only");
    }
    let (difference, [first, second]) = with_scalar!(scalar, compare(args, engines, &standard))?;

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

fn compare<'a, T: Scalar + Into<f64>>(
    args: &Compare,
    engines: [&'a Engine; 2],
    standard: &Standard,
) -> Result<(Option<String>, [Summary<'a>; 2])> {
    let problem = Problem::<T>::read(&args.product, &args.common.reading)?;
    let product = |engine| Product::new(engine, &problem, args.common.memory);
    let (first, second) = (product(engines[0])?, product(engines[1])?);

    let difference = {
        let progress = Progress::new("comparing");
        let (run, other) = (first.start(false)?, second.start(false)?);
        let counts = [run.size().2, other.size().2];
        progress.measure(counts[0]);
        let rows = run
            .into_rows()?
            .inspect(|panel| progress.inc(panel.as_ref().map_or(0, |p| p.nnz() as u64)));
        first_difference(&problem, standard, counts, rows, other.into_rows()?)?
    };

    let summary = |engine: &'a Engine, product: &Product<T>| -> Result<_> {
        let run = |time_kernels| product.start(time_kernels)?.finish(|_| ());
        let mut measurement =
            median(engine, args.common.repeat.unwrap_or(DEFAULT_REPEATS), &|| run(false))?;
        // Timing kernels slows the whole, so that gets a run of its own.
        if engine.context().is_some() {
            measurement.work = run(true)?.work;
        }
        Ok(Summary { engine, operation: problem.operation(engine), measurement })
    };
    Ok((difference, [summary(engines[0], &first)?, summary(engines[1], &second)?]))
}

/// Every kernel that either side launched, and then the whole product.
fn table(sides: [&Summary; 2]) -> String {
    let [first, second] = sides.map(|side| side.engine.backend_name());
    let ratio = format!("{first}/{second}");
    let mut rows = vec![["kernel".into(), format!("{first} ms"), format!("{second} ms"), ratio]];
    let kernels = sides.map(|side| &side.measurement.work.kernels);
    for name in kernels.into_iter().flatten().map(|kernel| kernel.name.as_str()) {
        if rows[1..].iter().all(|row| row[0] != name) {
            rows.push(row(name, kernels.map(|side| side.iter().find(|k| k.name == name)?.time)));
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
