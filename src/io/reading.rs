//! A matrix that has been read, with the record of how.

use std::fmt::{self, Display};
use std::sync::Arc;

use num_complex::Complex;

use super::shapes::Extent;
use super::values::{Values, holds};
use super::{AnyMatrix, Columns, FileFormat};
use crate::value::scalar::convert;
use crate::value::{Class, Exact};
use crate::{Scalar, ScalarKind};

/// A matrix, and how it was read.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Loaded<T> {
    /// The matrix.
    pub matrix: AnyMatrix<T>,
    /// How it was read.
    pub reading: Reading,
}

/// How a file was read. It prints as a phrase for people.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Reading {
    /// `None` for a workload.
    pub format: Option<FileFormat>,
    /// What was unpacked on the way to it, outermost first, such as `gzip`.
    pub packing: Vec<String>,
    /// What the file calls its rows and columns.
    pub labels: Labels,
    /// The columns of an edge list that were used.
    pub columns: Option<Columns>,
    /// Its other columns.
    pub ignored_columns: Vec<String>,
    /// Whether a line was taken for the names of columns.
    pub has_header: bool,
    /// Whether entries across the diagonal were added, for a symmetry or for undirected edges.
    pub is_mirrored: bool,
    /// Whether the file says that its rows and its columns are two sets of vertices.
    pub is_bipartite: bool,
    /// How many entries were combined into an earlier one at the same place.
    pub merged_repeats: u64,
    /// The number of columns before the matrix was widened to those of the other operands.
    pub own_width: usize,
    pub(super) extent: Extent,
    pub(super) values: Values,
    /// The scalar that is closest to the type of a binary file, or `c128` for complex text.
    pub(super) declared_type: Option<ScalarKind>,
}

/// What rows or columns are called outside the library.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Labels {
    /// Numbers that count from this one.
    Numbers(u32),
    /// A name for each.
    Names(Arc<[String]>),
}

impl Default for Labels {
    fn default() -> Self {
        Self::Numbers(0)
    }
}

impl Labels {
    /// The label of the row or column at `index`. Past the last name it is the index itself.
    pub(super) fn text(&self, index: usize) -> String {
        match self {
            Self::Numbers(first) => (index as u64 + u64::from(*first)).to_string(),
            Self::Names(names) => names.get(index).cloned().unwrap_or_else(|| index.to_string()),
        }
    }
}

impl<T: Scalar> Loaded<T> {
    /// The scalar that is closest to the file's own type and holds all the values: that of a NumPy
    /// array; the first of `i32`, `u32` and `i64` for other integers; and otherwise `f64`, or `c128`
    /// for complex values. [`Source::declared_type`](super::Source::declared_type) tells what to
    /// read a file as, so that nothing is lost before this is asked.
    pub fn own_type(&self) -> ScalarKind {
        let values = || self.matrix.values().iter().copied();
        let parts = || values().map(convert::<T, Complex<f64>>);
        let has_imaginary = T::KIND.is_complex() && parts().any(|value| value.im != 0.0);
        let whole = |value: T| match value.to_exact() {
            Exact::Whole(whole) => Some(whole.into()),
            Exact::Real(re) | Exact::Complex(Complex { re, .. }) => {
                (re.fract() == 0.0).then_some(re as i128)
            }
        };
        let holds_all = |&kind: &ScalarKind| match kind.class() {
            // Only a sum of repeats can be outside the range of the file's type.
            Class::Float | Class::Complex => {
                let fits = |part: f64| (part as f32).is_finite() == part.is_finite();
                kind.part() == ScalarKind::F64 || parts().all(|z| fits(z.re) && fits(z.im))
            }
            Class::Signed | Class::Unsigned | Class::Logical => {
                values().all(|value| whole(value).is_some_and(|whole| holds(kind, whole)))
            }
        };
        let integers = [ScalarKind::I32, ScalarKind::U32, ScalarKind::I64];
        // A file that declares no type is `f64`, unless that would round one of its integers.
        let rounds = |value| whole(value).is_some_and(|whole| !holds(ScalarKind::F64, whole));
        let is_integers = self.reading.values == Values::Integers
            || (T::KIND == ScalarKind::I64 && values().any(rounds));
        let integers = integers.into_iter().filter(|_| is_integers);
        let declared = self.reading.declared_type;
        let is_complex = has_imaginary || declared.is_some_and(ScalarKind::is_complex);
        let widest = if is_complex { ScalarKind::C128 } else { ScalarKind::F64 };
        declared.into_iter().chain(integers).find(holds_all).unwrap_or(widest)
    }
}

impl Display for Reading {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.format {
            Some(format) => write!(f, "{format}")?,
            None => write!(f, "workload")?,
        }
        self.packing.iter().rev().try_for_each(|packing| write!(f, " in {packing}"))?;
        if self.has_header {
            write!(f, " with a header")?;
        }
        if let Some(columns) = &self.columns {
            write!(f, ", columns {columns}")?;
            if columns.weight.is_none() {
                write!(f, " with no weight")?;
            }
        }
        if !self.ignored_columns.is_empty() {
            write!(f, " (ignoring {})", self.ignored_columns.join(", "))?;
        }
        match &self.labels {
            Labels::Numbers(first) => write!(f, ", numbered from {first}")?,
            Labels::Names(_) => write!(f, ", named vertices")?,
        }
        if self.is_bipartite {
            write!(f, ", bipartite")?;
        }
        if self.is_mirrored {
            write!(f, ", mirrored")?;
        }
        match self.merged_repeats {
            0 => Ok(()),
            1 => write!(f, ", 1 repeat merged"),
            count => write!(f, ", {count} repeats merged"),
        }
    }
}
