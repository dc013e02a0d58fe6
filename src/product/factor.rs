//! A matrix on the host as one operand of a whole job.

use crate::host::{HostDense, HostMatrix, HostOperand};
use crate::io::AnyMatrix;
use crate::{Csr, Dense, Error, Hypersparse, Result, Scalar, ScalarKind};

/// A side of a dense result may be this long, or have this many indices for each entry of an operand.
const LONGEST_SIDE: u64 = 1 << 27;
const INDICES_PER_ENTRY: u64 = 16;

/// A matrix on the host or its transpose, for a [`Product`](crate::Product). It comes from a reference
/// to a [`Csr`], a [`Hypersparse`], a [`Dense`] or an [`AnyMatrix`], whose arrays it shares.
#[derive(Clone)]
#[must_use]
pub struct Factor {
    matrix: Contents,
    pub(super) is_transposed: bool,
    is_conjugated: bool,
}

#[derive(Clone)]
pub(super) enum Contents {
    Sparse(HostMatrix),
    Dense(HostDense),
}

impl Factor {
    /// The transpose, which is made only where the work needs it.
    pub fn t(self) -> Self {
        Self { is_transposed: !self.is_transposed, ..self }
    }

    /// The conjugate transpose, which for a real scalar is the transpose.
    pub fn h(self) -> Self {
        let is_conjugated = !self.is_conjugated && self.kind().is_complex();
        Self { is_conjugated, ..self.t() }
    }

    /// The matrix before any transpose, with the values that it stands for.
    pub(super) fn contents(&self) -> Result<Contents> {
        Ok(match &self.matrix {
            matrix if !self.is_conjugated => matrix.clone(),
            Contents::Sparse(matrix) => {
                Contents::Sparse(matrix.with_values(matrix.values.conjugated()?))
            }
            Contents::Dense(HostDense { shape, values }) => {
                Contents::Dense(HostDense { shape: *shape, values: values.conjugated()? })
            }
        })
    }

    pub(super) fn shape(&self) -> (usize, usize) {
        let (rows, cols) = match &self.matrix {
            Contents::Sparse(matrix) => matrix.shape(),
            Contents::Dense(matrix) => matrix.shape,
        };
        if self.is_transposed { (cols, rows) } else { (rows, cols) }
    }

    pub(super) fn kind(&self) -> ScalarKind {
        match &self.matrix {
            Contents::Sparse(matrix) => matrix.kind(),
            Contents::Dense(matrix) => matrix.values.kind,
        }
    }

    pub(super) fn is_dense(&self) -> bool {
        matches!(self.matrix, Contents::Dense(_))
    }

    /// As a sparse matrix. Every cell of a dense one is an entry.
    pub(super) fn operand(&self) -> Result<HostOperand> {
        let matrix = match self.contents()? {
            Contents::Sparse(matrix) => matrix,
            Contents::Dense(matrix) => matrix.to_matrix()?,
        };
        Ok(HostOperand { is_transposed: self.is_transposed, ..matrix.into() })
    }

    fn nnz(&self) -> u64 {
        match &self.matrix {
            Contents::Sparse(matrix) => matrix.pattern.nnz() as u64,
            Contents::Dense(matrix) => matrix.shape.0 as u64 * matrix.shape.1 as u64,
        }
    }
}

/// Refuses a dense result with a side that is out of all proportion to the operands' entries, so
/// that a few lines of text cannot ask for gigabytes of offsets.
pub(super) fn check_dense_sides(factors: [&Factor; 2], (rows, cols): (usize, usize)) -> Result<()> {
    let entries = factors[0].nnz().max(factors[1].nnz());
    let (size, limit) =
        (rows.max(cols) as u64, LONGEST_SIDE.max(INDICES_PER_ENTRY.saturating_mul(entries)));
    let what = "a side of the dense result, nearly all empty sums,";
    if size > limit { Err(Error::Limit { what, size, limit }) } else { Ok(()) }
}

impl<T: Scalar> From<&Csr<T>> for Factor {
    fn from(matrix: &Csr<T>) -> Self {
        Self { matrix: Contents::Sparse(matrix.into()), is_transposed: false, is_conjugated: false }
    }
}

impl<T: Scalar> From<&Hypersparse<T>> for Factor {
    fn from(matrix: &Hypersparse<T>) -> Self {
        Self { matrix: Contents::Sparse(matrix.into()), is_transposed: false, is_conjugated: false }
    }
}

impl<T: Scalar> From<&Dense<T>> for Factor {
    fn from(matrix: &Dense<T>) -> Self {
        Self { matrix: Contents::Dense(matrix.into()), is_transposed: false, is_conjugated: false }
    }
}

impl<T: Scalar> From<&AnyMatrix<T>> for Factor {
    fn from(matrix: &AnyMatrix<T>) -> Self {
        match matrix {
            AnyMatrix::Sparse(matrix) => matrix.into(),
            AnyMatrix::Hypersparse(matrix) => matrix.into(),
            AnyMatrix::Dense(matrix) => matrix.into(),
        }
    }
}

impl std::fmt::Debug for Factor {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let (rows, cols) = self.shape();
        write!(f, "Factor({rows}×{cols}, {} entries of {})", self.nnz(), self.kind())
    }
}
