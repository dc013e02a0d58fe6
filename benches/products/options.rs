//! The command line.

use std::fmt::{self, Display};
use std::path::PathBuf;
use std::time::Duration;

use clap::{Parser, ValueEnum};
use wgsparse::Tuning;

use crate::Result;
use crate::devices::Contender;
use crate::suite::{self, Suite};

/// Times products with the operands resident, checking each result first.
#[derive(Parser)]
#[command(bin_name = "cargo bench --bench products --")]
pub struct Options {
    /// Operations (spgemm, triangles, top-k, spmv, spmm, sddmm, dot, row-dots, gram, long-rows, transfer),
    /// each followed by its inputs, if not the usual ones: suites, names to generate, files or folders [default: all]
    #[arg(value_name = "OPERATION [INPUT]")]
    words: Vec<String>,
    /// The contenders to run [default: all]
    #[arg(long, value_delimiter = ',', value_name = "NAMES")]
    pub only: Vec<Contender>,
    /// The scalar types to run
    #[arg(long = "type", value_delimiter = ',', default_value = "f32")]
    pub types: Vec<Type>,
    /// Time for each contender's warm runs on one input
    #[arg(long, default_value_t = 200, value_name = "MS")]
    budget_ms: u64,
    /// Leave out spgemm's time with transfers, and the forced methods of triangles and gram
    #[arg(long)]
    pub quick: bool,
    /// The columns of the dense operands [default: 4,32,128 for spmm, 64 for sddmm]
    #[arg(long, value_delimiter = ',', value_name = "N", value_parser = clap::value_parser!(u16).range(1..))]
    pub widths: Option<Vec<u16>>,
    /// In spgemm, skip inputs with fewer products
    #[arg(long, default_value_t = 0, value_name = "N")]
    pub min_products: u64,
    /// Write spgemm's results.csv, and a chart for each suite and type, into this folder
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,
    /// Change the stock tuning table of wgsparse's contenders by the fields of this TOML file
    #[arg(long, value_name = "FILE")]
    tuning: Option<PathBuf>,
    /// Cargo passes this to every benchmark.
    #[arg(long = "bench", hide = true)]
    _bench: bool,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Type {
    F32,
    F64,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Operation {
    Spgemm,
    Triangles,
    TopK,
    Spmv,
    Spmm,
    Sddmm,
    Dot,
    RowDots,
    Gram,
    LongRows,
    Transfer,
}

impl Operation {
    fn usual_input(self) -> &'static str {
        match self {
            Self::Spgemm => "workloads",
            Self::Triangles => "gen:rmat:20:16",
            Self::TopK | Self::RowDots => "gen:docs:100000:50000:60",
            Self::Spmv | Self::Spmm | Self::Sddmm => "large",
            Self::Dot => "vectors:50000000",
            Self::Gram => "gen:docs:20000:50000:60",
            Self::LongRows => "long-rows:20000000",
            Self::Transfer => "mebibytes:1024",
        }
    }

    pub fn has(self, contender: Contender) -> bool {
        use Contender::{Cuda, Cusparse, Wgsl};
        match self {
            Self::Spgemm => true,
            Self::Spmv | Self::Spmm | Self::Sddmm | Self::Gram => {
                matches!(contender, Wgsl | Cuda | Cusparse)
            }
            _ => matches!(contender, Wgsl | Cuda),
        }
    }
}

impl Display for Operation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.to_possible_value().ok_or(fmt::Error)?.get_name())
    }
}

/// An operation with its inputs.
pub struct Task {
    pub operation: Operation,
    pub suites: Vec<Suite>,
}

impl Options {
    pub fn budget(&self) -> Duration {
        Duration::from_millis(self.budget_ms)
    }

    pub fn tuning(&self) -> Result<Tuning> {
        let Some(path) = &self.tuning else { return Ok(Tuning::default()) };
        let read = || -> Result<Tuning> { Ok(std::fs::read_to_string(path)?.parse()?) };
        read().map_err(|error| format!("{}: {error}", path.display()).into())
    }

    pub fn tasks(&self) -> Result<Vec<Task>> {
        let mut groups: Vec<(Operation, Vec<&str>)> = Vec::new();
        for word in &self.words {
            match (Operation::from_str(word, false), groups.last_mut()) {
                (Ok(operation), _) => groups.push((operation, Vec::new())),
                (Err(_), Some((_, inputs))) => inputs.push(word),
                (Err(_), None) => return Err(format!("{word} is no operation; see --help").into()),
            }
        }
        if groups.is_empty() {
            groups.extend(Operation::value_variants().iter().map(|&each| (each, Vec::new())));
        }
        let task = |(operation, mut inputs): (Operation, Vec<&str>)| {
            if inputs.is_empty() {
                inputs.push(operation.usual_input());
            }
            Ok(Task { operation, suites: suite::resolve(&inputs)? })
        };
        groups.into_iter().map(task).collect()
    }
}
