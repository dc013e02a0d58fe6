//! Text for the user. Unlike `println!`, none of it panics on a closed stream.

use std::fmt::Display;
use std::io::{Write, stderr, stdout};

use crate::cli::failure::{Failure, Result};

/// Prints a result on standard output.
pub fn print(text: impl Display) -> Result<()> {
    writeln!(stdout(), "{text}").map_err(Failure::of_stdout)
}

/// Prints on standard error, where a failure has nowhere to be reported.
pub fn aside(text: impl Display) {
    let _ = writeln!(stderr(), "{text}");
}

pub fn notice(text: impl Display) {
    aside(format_args!("note: {text}"));
}

/// Turns the library's logged warnings into notices.
pub fn show_library_warnings() {
    struct Notices;
    impl log::Log for Notices {
        fn enabled(&self, metadata: &log::Metadata) -> bool {
            metadata.target().starts_with("wgsparse")
        }
        fn log(&self, record: &log::Record) {
            if self.enabled(record.metadata()) {
                notice(record.args());
            }
        }
        fn flush(&self) {}
    }
    log::set_logger(&Notices).expect("no other logger is set");
    log::set_max_level(log::LevelFilter::Warn);
}

/// Lines of aligned cells: the first `text_columns` to the left, and the rest to the right.
pub fn table<const N: usize>(rows: &[[String; N]], text_columns: usize) -> String {
    let widths: [usize; N] = std::array::from_fn(|column| {
        rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0)
    });
    let line = |row: &[String; N]| {
        let cells: [String; N] = std::array::from_fn(|column| {
            let (cell, width) = (&row[column], widths[column]);
            if column < text_columns {
                format!("{cell:<width$}")
            } else {
                format!("{cell:>width$}")
            }
        });
        cells.join("  ").trim_end().to_owned()
    };
    rows.iter().map(line).collect::<Vec<_>>().join("\n")
}
