//! The command line.

mod args;
mod commands;
mod console;
mod description;
mod engine;
mod failure;
mod input;
mod load;
mod measurement;
mod output;
mod picture;
mod product;
mod progress;
mod run;
mod runner;
mod summary;

use std::process::ExitCode;

use args::Command;
use clap::Parser;
use failure::{Failure, Result};

fn main() -> ExitCode {
    console::show_library_warnings();
    match run(Command::parse()) {
        Ok(()) | Err(Failure::ClosedPipe) => ExitCode::SUCCESS,
        Err(failure) => {
            console::aside(format_args!("error: {failure}"));
            ExitCode::from(if matches!(failure, Failure::Usage(_)) { 2 } else { 1 })
        }
    }
}

fn run(command: Command) -> Result<()> {
    // Left to start at its first use, the pool would panic on a failure.
    rayon::ThreadPoolBuilder::new().build_global()?;
    match command {
        Command::Multiply(args) => commands::multiply::run(&args),
        Command::Gram(args) => commands::gram::run(&args),
        Command::Dot(args) => commands::dot::run(&args),
        Command::Triangles(args) => commands::triangles::run(&args),
        Command::Compare(args) => commands::compare::run(&args),
        Command::Convert(args) => commands::convert::run(&args),
        Command::Info(args) => commands::info::run(&args),
        Command::Spy(args) => commands::spy::run(&args),
        Command::Check(args) => commands::check::run(&args),
        Command::Devices(args) => commands::devices::run(&args),
        Command::Tuning(args) => commands::tuning::run(&args),
    }
}
