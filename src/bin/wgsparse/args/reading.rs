//! The options that say how to read the operands.

use clap::{Args, value_parser};
use wgsparse::io::{Columns, FileFormat, ReadOptions};

#[derive(Args)]
pub struct Reading {
    /// The format of the operands that do not declare their own: matrix-market, edges, libsvm, npz,
    /// npy, or table for dense rows of numbers [default: as the content tells]
    #[arg(long, value_name = "FORMAT", help_heading = "Reading")]
    format: Option<FileFormat>,
    /// The number of the first vertex of an edge list, or of the first feature of LIBSVM
    #[arg(long, value_name = "0|1", help_heading = "Reading")]
    #[arg(value_parser = value_parser!(u32).range(0..=1))]
    index_base: Option<u32>,
    /// The number of columns of a LIBSVM file [default: that of the widest one]
    #[arg(long, value_name = "N", help_heading = "Reading")]
    features: Option<u32>,
    /// The columns of an edge list, by name or by position from 1
    #[arg(long, value_name = "SOURCE,TARGET[,WEIGHT]", help_heading = "Reading")]
    columns: Option<Columns>,
    /// Take every vertex of an edge list for a name, even one that looks like a number
    #[arg(long, help_heading = "Reading")]
    names: bool,
}

impl Reading {
    pub fn options(&self) -> ReadOptions {
        let mut options = ReadOptions::new().names(self.names);
        options = self.format.into_iter().fold(options, ReadOptions::format);
        options = self.index_base.into_iter().fold(options, ReadOptions::index_base);
        options = self.columns.clone().into_iter().fold(options, ReadOptions::columns);
        self.features.map(|count| count as usize).into_iter().fold(options, ReadOptions::features)
    }
}
