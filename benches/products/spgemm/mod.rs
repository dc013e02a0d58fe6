//! A·A, or A·Aᵀ when A is rectangular, checked whole.

mod cusparse;
mod host;
mod input;
mod library;
mod measure;
mod refill;
mod report;
mod shapes;

use host::{Reference, Sprs};
use input::Input;
use library::Library;
use measure::{Effort, Outcome, measure};
use refill::Refill;
use report::{Report, Row};
use wgsparse::Method;

use crate::Result;
use crate::check::Expected;
use crate::devices::{Contender, Devices};
use crate::failure::{Tally, guarded};
use crate::float::Float;
use crate::options::{Options, Type};
use crate::suite::Suite;

pub fn run(
    suites: &[Suite],
    contenders: &[Contender],
    devices: &Devices,
    options: &Options,
) -> Result<()> {
    let device = devices.describe(*contenders.first().ok_or("no contender can run")?)?;
    let mut report = Report::create(options.out.as_deref(), device)?;
    let mut tally = Tally::default();
    for suite in suites {
        for scalar in &options.types {
            let run_suite = match scalar {
                Type::F32 => run_suite::<f32>,
                Type::F64 => run_suite::<f64>,
            };
            run_suite(suite, contenders, devices, options, &mut report, &mut tally)?;
        }
    }
    tally.verdict()
}

fn run_suite<T: Float>(
    suite: &Suite,
    contenders: &[Contender],
    devices: &Devices,
    options: &Options,
    report: &mut Report,
    tally: &mut Tally,
) -> Result<()> {
    let effort = Effort { budget: options.budget(), transfers: !options.quick };
    let mut rows = Vec::new();
    report.begin_suite(suite, T::KIND);
    for source in &suite.sources {
        let prepared = Input::<T>::load(source).and_then(|input| {
            if input.products < options.min_products {
                return Err(format!("only {} products", input.products).into());
            }
            Ok((Expected::compute(&input.a, input.b())?, input))
        });
        let (expected, input) = match prepared {
            Ok(prepared) => prepared,
            Err(reason) => {
                report.skip(&source.name(), &reason.to_string());
                continue;
            }
        };
        let mut row = Row::new(source.name(), &input, &expected.product);
        for &contender in contenders {
            let outcome = guarded(|| measure_one(devices, contender, &input, &expected, effort));
            tally.add(&contender.to_string(), &source.name(), &outcome);
            row.outcomes.insert(contender, outcome);
            report.record(suite, &row, contender)?;
        }
        rows.push(row);
    }
    report.end_suite(suite, &rows)
}

/// Measures one contender on one input, and frees the device memory that this took.
fn measure_one<T: Float>(
    devices: &Devices,
    contender: Contender,
    input: &Input<T>,
    expected: &Expected<T>,
    effort: Effort,
) -> Outcome {
    match contender {
        Contender::Host => measure(&Reference(input), expected, effort),
        Contender::Sprs => measure(&Sprs(input), expected, effort),
        Contender::Cusparse | Contender::CusparseLean => {
            let (cusparse, bandwidth) = devices.cusparse()?;
            let measure = match contender {
                Contender::Cusparse => cusparse::measure_best,
                _ => cusparse::measure_leanest,
            };
            let mut measured = measure(cusparse, input, expected, effort)?;
            measured.details.bandwidth = bandwidth;
            Ok(measured)
        }
        Contender::WgslRefill | Contender::CudaRefill => {
            let (gpu, bandwidth) = devices.context(contender)?;
            let effort = Effort { transfers: false, ..effort };
            let outcome = measure(&Refill { input, gpu, bandwidth }, expected, effort);
            gpu.trim();
            outcome
        }
        _ => {
            let (gpu, bandwidth) = devices.context(contender)?;
            let method = match contender {
                Contender::WgslRowMerge | Contender::CudaRowMerge => Method::RowMerge,
                _ => Method::Auto,
            };
            let in_panels = contender == Contender::Portable;
            let library = Library { input, gpu, bandwidth, method, in_panels };
            let outcome = measure(&library, expected, effort);
            gpu.trim();
            outcome
        }
    }
}
