//! Times sparse matrix products in WGSL, CUDA, cuSPARSE and on the host, in one process.

mod app;
mod bandwidth;
mod cases;
mod check;
mod cusparse;
mod devices;
mod failure;
mod float;
mod options;
mod random;
mod source;
mod spgemm;
mod suite;
mod table;
mod timing;
mod transfer;

use std::process::ExitCode;
use std::time::Instant;

use clap::{Parser, ValueEnum};
use devices::{Contender, Devices};
use options::{Operation, Options};

type Result<T, E = Box<dyn std::error::Error>> = std::result::Result<T, E>;

fn main() -> ExitCode {
    match run(&Options::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

fn run(options: &Options) -> Result<()> {
    let (tasks, tuning) = (options.tasks()?, options.tuning()?);
    let mut contenders = Contender::value_variants().to_vec();
    contenders.retain(|&contender| {
        (options.only.is_empty() || options.only.contains(&contender))
            && tasks.iter().any(|task| task.operation.has(contender))
    });
    let devices = Devices::open(&contenders, &tuning);
    contenders.retain(|&contender| {
        let device = devices.describe(contender);
        match &device {
            Ok(device) => println!("- {contender}: {device}"),
            Err(reason) => println!("- {contender} is unavailable: {reason}"),
        }
        device.is_ok()
    });

    let mut faults = Vec::new();
    for task in &tasks {
        let start = Instant::now();
        let mut contenders = contenders.clone();
        contenders.retain(|&contender| task.operation.has(contender));
        let verdict = match task.operation {
            Operation::Spgemm => spgemm::run(&task.suites, &contenders, &devices, options),
            Operation::Transfer => transfer::run(task, &contenders, &devices, options),
            _ => cases::run(task, &contenders, &devices, options),
        };
        faults.extend(verdict.err().map(|fault| format!("{}: {fault}", task.operation)));
        eprintln!("{} took {:.1?}", task.operation, start.elapsed());
    }
    if faults.is_empty() { Ok(()) } else { Err(faults.join("; ").into()) }
}
