//! The options of a product, and which of them go together.

use std::path::PathBuf;

use clap::Args;
use wgsparse::{Csr, Error, Method, Scalar, ScalarKind, Semiring, io, reference};

use crate::cli::failure::{Failure, Result, require};

#[derive(Args)]
pub struct Product {
    /// The left operand
    pub a: PathBuf,
    /// The right operand
    pub b: PathBuf,
    /// Use the transpose of A
    #[arg(long)]
    pub transpose_a: bool,
    /// Use the transpose of B
    #[arg(long)]
    pub transpose_b: bool,
    /// Use the conjugates of A's values; with --transpose-a, its conjugate transpose
    #[arg(long)]
    pub conjugate_a: bool,
    /// Use the conjugates of B's values
    #[arg(long)]
    pub conjugate_b: bool,
    #[command(flatten)]
    pub arithmetic: Arithmetic,
    /// Keep only the places where this operand has an entry, even a zero unless it is dense
    #[arg(long, value_name = "M")]
    pub mask: Option<PathBuf>,
    /// Treat the mask's zeros as absent
    #[arg(long)]
    pub mask_values: bool,
    /// Keep the places that the mask would drop
    #[arg(long)]
    pub complement: bool,
    /// Keep each row's K largest values, or smallest under min; ties go to the lower column
    #[arg(long, value_name = "K")]
    pub top_k: Option<usize>,
    /// Keep the values of at least X, or at most X under min
    #[arg(long, value_name = "X", allow_hyphen_values = true, value_parser = check_number)]
    threshold: Option<String>,
    /// Drop the entries whose row equals their column
    #[arg(long)]
    pub no_diagonal: bool,
    /// The method on a device: auto, row-merge or, with a mask, bucketed-dot
    #[arg(long, value_name = "NAME", default_value_t)]
    pub method: Method,
}

#[derive(Args)]
pub struct Arithmetic {
    /// Add with plus, min, max, or, and; multiply with times, plus, min, max, first, second, pair,
    /// and, or. Or your own 'ADD; IDENTITY; MULTIPLY', as in 'max(a, b); 0; abs(a - b)'
    #[arg(long, value_name = "ADD-MULTIPLY", default_value_t, allow_hyphen_values = true)]
    pub semiring: Semiring,
}

impl Product {
    /// Refuses what makes no sense in any type and with any operands.
    pub fn check(&self) -> Result<()> {
        let has_mask = self.mask.is_some();
        require(
            has_mask || !self.mask_values,
            "--mask-values says how to read a mask: add --mask M",
        )?;
        require(has_mask || !self.complement, "--complement inverts a mask: add --mask M")?;
        require(
            self.method != Method::BucketedDot || self.lists_its_places(),
            "bucketed-dot computes a dot for each entry of a mask: it needs --mask, without --complement",
        )
    }

    /// Whether every entry of the result is an entry of the mask.
    pub fn lists_its_places(&self) -> bool {
        self.mask.is_some() && !self.complement
    }

    /// It is read as a value in a file is, so that the same digits give the same number.
    pub fn threshold<T: Scalar>(&self) -> Result<Option<T>> {
        require(
            !T::KIND.is_complex() || (self.threshold.is_none() && self.top_k.is_none()),
            "complex values have no order, which --top-k and --threshold need",
        )?;
        let Some(text) = &self.threshold else { return Ok(None) };
        require(
            T::KIND != ScalarKind::Bool || matches!(text.parse(), Ok(0.0 | 1.0)),
            "--threshold: the type bool has only 0 and 1",
        )?;
        let file = format!("%%MatrixMarket matrix array real general\n1 1\n{text}\n");
        match io::read_from(file.as_bytes()) {
            Ok(matrix) => Ok(Some(matrix.values()[0])),
            Err(Error::Parse { cause, .. }) => Err(Failure::Usage(format!("--threshold: {cause}"))),
            Err(cause) => Err(cause.into()),
        }
    }
}

impl Arithmetic {
    /// The semiring, if it has a meaning on this scalar.
    pub fn semiring_on<T: Scalar>(&self) -> Result<&Semiring> {
        let empty = Csr::<T>::from_triplets(1, 1, [])?;
        match reference::dot(&empty, &empty, &self.semiring) {
            Ok(_) => Ok(&self.semiring),
            Err(cause) => Err(Failure::Usage(format!("--semiring: {cause}"))),
        }
    }
}

fn check_number(text: &str) -> Result<String, &'static str> {
    match text.parse::<f64>() {
        Ok(number) if !number.is_nan() => Ok(text.into()),
        _ => Err("write a number, as in 3, -0.5 or 1e-3"),
    }
}
