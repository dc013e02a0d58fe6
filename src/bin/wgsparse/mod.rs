//! The command line, as the module `cli` of the binary and of the Python package. In the library, its
//! `serde_json` would add comparisons to every user's numbers, and upset their type inference.

mod args;
mod commands;
mod console;
mod description;
mod engine;
mod failure;
mod input;
mod load;
mod measurement;
mod opening;
mod output;
mod picture;
mod product;
mod progress;
mod run;
mod runner;
mod summary;

use std::ffi::OsString;

use args::Command;
use clap::Parser;
use failure::{Failure, Result};

/// Runs the command, once in a process, and gives its exit status. Wrong usage ends the process here.
pub fn main(arguments: impl IntoIterator<Item = OsString>) -> u8 {
    console::show_library_warnings();
    match run(Command::parse_from(arguments)) {
        Ok(()) | Err(Failure::ClosedPipe) => 0,
        Err(failure) => {
            console::aside(format_args!("error: {failure}"));
            if matches!(failure, Failure::Usage(_)) { 2 } else { 1 }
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
