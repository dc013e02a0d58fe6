//! The options of a Gram matrix, and which of them go together.

use std::path::PathBuf;

use clap::{Args, ValueEnum};
use wgsparse::{Csr, GramKernel, GramMethod, Scalar, Semiring, reference};

use super::OneBackend;
use crate::cli::failure::{Failure, Result, require};

#[derive(Args)]
pub struct Gram {
    /// The samples, one a row
    pub x: PathBuf,
    /// More samples, with as many columns [default: X]
    pub y: Option<PathBuf>,
    /// Write the result as .mtx, .npy, .csv or .tsv: .gz compresses, and - is standard output
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,
    /// The function of each pair of rows
    #[arg(long, value_enum, default_value_t = Kernel::Linear)]
    kernel: Kernel,
    /// For polynomial and rbf [default: 1 / columns]
    #[arg(long, value_name = "G", allow_hyphen_values = true)]
    gamma: Option<f64>,
    /// For polynomial [default: 3]
    #[arg(long, value_name = "D")]
    degree: Option<u32>,
    /// For polynomial [default: 1]
    #[arg(long, value_name = "C", allow_hyphen_values = true)]
    coef0: Option<f64>,
    /// The method on a device: auto, pair-merge, pair-merge-cached, team-search,
    /// team-search-cached, team-search-paired or dense-vector
    #[arg(long, value_name = "NAME", default_value_t)]
    pub method: GramMethod,
    #[command(flatten)]
    pub options: OneBackend,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Kernel {
    /// x·y
    Linear,
    /// x·y / (‖x‖ ‖y‖), or 0 for a row of zeros
    Cosine,
    /// (gamma x·y + coef0)^degree
    Polynomial,
    /// exp(-gamma ‖x - y‖²)
    Rbf,
}

impl Gram {
    /// Refuses a parameter that the kernel does not have, and a kernel that the scalar rules out.
    pub fn check<T: Scalar>(&self) -> Result<()> {
        let is_polynomial = self.kernel == Kernel::Polynomial;
        require(
            is_polynomial || self.kernel == Kernel::Rbf || self.gamma.is_none(),
            "--gamma is a parameter of --kernel polynomial and --kernel rbf only",
        )?;
        require(
            is_polynomial || (self.degree.is_none() && self.coef0.is_none()),
            "--degree and --coef0 are parameters of --kernel polynomial only",
        )?;
        let empty = Csr::<T>::from_triplets(0, 0, [])?;
        let tried = reference::gram(&empty, &empty, self.kernel(0), &Semiring::PLUS_TIMES);
        tried.map(drop).map_err(|cause| Failure::Usage(cause.to_string()))
    }

    /// The gamma for samples of this many columns, if the kernel has one.
    pub fn gamma(&self, columns: usize) -> Option<f64> {
        matches!(self.kernel, Kernel::Polynomial | Kernel::Rbf)
            .then(|| self.gamma.unwrap_or(1.0 / columns.max(1) as f64))
    }

    /// Whether the result depends on the number of columns.
    pub fn has_default_gamma(&self) -> bool {
        self.gamma.is_none() && self.gamma(0).is_some()
    }

    /// The kernel for samples of this many columns, with scikit-learn's defaults.
    pub fn kernel(&self, columns: usize) -> GramKernel {
        let gamma = self.gamma(columns).unwrap_or_default();
        match self.kernel {
            Kernel::Linear => GramKernel::Linear,
            Kernel::Cosine => GramKernel::Cosine,
            Kernel::Polynomial => GramKernel::Polynomial {
                gamma,
                coef0: self.coef0.unwrap_or(1.0),
                degree: self.degree.unwrap_or(3),
            },
            Kernel::Rbf => GramKernel::Rbf { gamma },
        }
    }

    pub fn kernel_name(&self) -> String {
        self.kernel.to_possible_value().expect("no kernel is hidden").get_name().into()
    }
}
