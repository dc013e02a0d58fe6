//! What the user can type.

mod common;
mod gram;
mod product;
mod reading;

use std::path::PathBuf;

use clap::{Args, Parser, value_parser};
pub use common::{Backend, Common, Device, HostOnly, OneBackend};
pub use gram::Gram;
pub use product::{Arithmetic, Product};
pub use reading::Reading;
use wgsparse::{Method, ScalarKind};

const OPERANDS: &str = "\
An operand is a file (Matrix Market, an edge list, LIBSVM, .npz, .npy or a table; plain, in gzip,
bzip2, xz or zstd, or in a tar archive), - for standard input, or a workload: gen:grid5:N,
gen:grid27:N, gen:fem:N, gen:uniform:N:K, gen:rmat:S:K or gen:docs:N:T:K.";

/// Sparse matrix products on any GPU
#[derive(Parser)]
#[command(name = "wgsparse", version, after_help = OPERANDS)]
pub enum Command {
    /// Multiply two matrices, sparse or dense, with a mask or pruning if you like
    #[command(after_help = OPERANDS)]
    Multiply(Multiply),
    /// Compute a kernel of each row of X with each row of Y, as a dense matrix
    #[command(after_help = OPERANDS)]
    Gram(Gram),
    /// Print the dot product of two vectors, or `absent` if they share no index
    #[command(after_help = OPERANDS)]
    Dot(Dot),
    /// Count the triangles of a graph, whatever its directions, weights and loops
    #[command(after_help = OPERANDS)]
    Triangles(Triangles),
    /// Multiply on both back ends: whether they agree, and each kernel's time side by side
    #[command(after_help = OPERANDS)]
    Compare(Compare),
    /// Write a file or a workload as Matrix Market, .npz, .npy, .csv or .tsv
    #[command(after_help = OPERANDS)]
    Convert(Convert),
    /// Say how a file is read, with its shape, entries, symmetry and row lengths
    #[command(after_help = OPERANDS)]
    Info(Info),
    /// Draw a matrix's pattern as a PNG picture
    #[command(after_help = OPERANDS)]
    Spy(Spy),
    /// Hold every operation on a device against the host, and print a report for an issue
    Check(Check),
    /// List the devices of each back end
    Devices(Devices),
    /// Print a device's tuning table, as a file for --tuning
    Tuning(ShowTuning),
}

#[derive(Args)]
pub struct Multiply {
    /// Write the product as .mtx, .npz, .npy, .csv or .tsv: .gz compresses, and - is standard output
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,
    #[command(flatten)]
    pub product: Product,
    #[command(flatten)]
    pub options: OneBackend,
}

#[derive(Args)]
pub struct Dot {
    /// A matrix of one row or one column
    pub x: PathBuf,
    /// Another, of the same length
    pub y: PathBuf,
    #[command(flatten)]
    pub arithmetic: Arithmetic,
    #[command(flatten)]
    pub options: OneBackend,
}

#[derive(Args)]
pub struct Triangles {
    /// A square matrix, with an entry for each edge
    pub graph: PathBuf,
    /// The method of the masked product on a device: auto, row-merge or bucketed-dot
    #[arg(long, value_name = "NAME", default_value_t)]
    pub method: Method,
    #[command(flatten)]
    pub options: OneBackend,
}

#[derive(Args)]
pub struct Compare {
    #[command(flatten)]
    pub product: Product,
    /// The first of the two
    #[arg(long, value_enum, default_value_t = Backend::Wgpu)]
    pub backend: Backend,
    /// The second of the two
    #[arg(long, value_enum, value_name = "BACKEND", default_value_t = Backend::Cuda)]
    pub against: Backend,
    #[command(flatten)]
    pub common: Common,
}

#[derive(Args)]
pub struct Convert {
    /// The operand to read
    #[arg(value_name = "IN")]
    pub input: PathBuf,
    /// The .mtx, .npz, .npy, .csv or .tsv to write: .gz compresses, and - is standard output
    #[arg(short, long, value_name = "FILE")]
    pub output: PathBuf,
    #[command(flatten)]
    pub options: HostOnly,
}

#[derive(Args)]
pub struct Info {
    /// The matrix to describe
    pub a: PathBuf,
    #[command(flatten)]
    pub options: HostOnly,
}

#[derive(Args)]
pub struct Spy {
    /// The matrix to draw
    pub a: PathBuf,
    /// The picture to write: - is standard output
    #[arg(short, long, value_name = "PICTURE.png")]
    pub output: PathBuf,
    /// The most pixels on the picture's longer side
    #[arg(long, value_name = "PIXELS", default_value_t = 1024)]
    #[arg(value_parser = value_parser!(u32).range(16..=8192))]
    pub size: u32,
    #[command(flatten)]
    pub options: HostOnly,
}

#[derive(Args)]
pub struct Check {
    /// Whose device to check
    #[arg(long, value_enum, default_value_t = Backend::Wgpu)]
    pub backend: Backend,
    #[command(flatten)]
    pub device: Device,
    /// Check only these types of values [default: all]
    #[arg(long = "type", value_name = "TYPE,...", value_delimiter = ',')]
    pub scalars: Vec<ScalarKind>,
    /// Run only the checks whose names contain one of these words, and no timings
    #[arg(long, value_name = "WORD,...", value_delimiter = ',')]
    pub only: Vec<String>,
    /// Run the timings even with --only
    #[arg(long)]
    pub timings: bool,
    /// Use small inputs, which suit a software device and reach fewer kernels
    #[arg(long)]
    pub quick: bool,
    /// Print the report as one JSON object
    #[arg(long)]
    pub json: bool,
}

#[derive(Args)]
pub struct Devices {
    /// Print the list as one JSON object
    #[arg(long)]
    pub json: bool,
}

#[derive(Args)]
pub struct ShowTuning {
    /// Whose table to print
    #[arg(long, value_enum, default_value_t = Backend::Wgpu)]
    pub backend: Backend,
    #[command(flatten)]
    pub device: Device,
}
