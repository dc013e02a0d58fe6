//! The one error type of the library.

mod checks;
mod file;

use std::path::PathBuf;

/// The result of anything that can fail in this library.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a call failed. A context keeps working after every error but [`Error::DeviceLost`].
///
/// Match on the variants and their numbers. Messages, and the fields that hold words, are for people
/// and may be reworded.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The inner sizes of a product's operands differ.
    #[error(
        "cannot multiply a {}×{} matrix by a {}×{} matrix: the inner sizes differ{}",
        left.0, left.1, right.0, right.1, transposes_that_fit(*left, *right)
    )]
    #[non_exhaustive]
    InnerSizes {
        /// Rows and columns of the left operand, after any transpose.
        left: (usize, usize),
        /// Rows and columns of the right operand, after any transpose.
        right: (usize, usize),
    },
    /// A mask, an output or a second operand has another shape than the call needs.
    #[error(
        "the {what} is {}×{}, but must be {}×{}{}",
        found.0, found.1, wanted.0, wanted.1,
        if (found.1, found.0) == *wanted { "; its transpose would fit" } else { "" }
    )]
    #[non_exhaustive]
    WrongShape {
        /// Its part in the call.
        what: &'static str,
        /// Its rows and columns.
        found: (usize, usize),
        /// The rows and columns that the other operands call for.
        wanted: (usize, usize),
    },
    /// An untyped matrix, or a [`Value`](crate::Value), has another scalar than the call needs.
    #[error("the {what} is of {found}, but must be of {wanted}")]
    #[non_exhaustive]
    WrongScalar {
        /// Its part in the call.
        what: &'static str,
        /// Its scalar.
        found: crate::ScalarKind,
        /// The scalar that the other operands call for.
        wanted: crate::ScalarKind,
    },
    /// A plan was given a matrix that is not stored as the one it was made with.
    #[error("the {what} has another {differs} than the plan was made for")]
    #[non_exhaustive]
    WrongPattern {
        /// Its part in the call.
        what: &'static str,
        /// The first thing that was found to differ.
        differs: &'static str,
    },
    /// A solver ended with no solution for a right-hand side.
    #[error("no solution: right-hand side {column} {convergence}")]
    #[non_exhaustive]
    NotSolved {
        /// The first such column of the right side.
        column: usize,
        /// How it ended.
        convergence: crate::Convergence,
    },
    /// Arrays that do not describe a matrix.
    #[error("invalid matrix: {0}")]
    InvalidMatrix(String),
    /// A name or an option that means nothing here.
    #[error("{0}")]
    InvalidArgument(String),
    /// An expression that breaks the grammar, or has no meaning on the operation's scalar.
    #[error("bad expression: {cause}\n{}", point_at(text, *position))]
    #[non_exhaustive]
    Expression {
        /// The expression, with no space around it.
        text: String,
        /// The place of the fault in `text`, as an offset in bytes.
        position: usize,
        /// What is wrong there.
        cause: String,
    },
    /// A [`Tuning`](crate::Tuning) with an unknown field, or a value that kernels cannot run with.
    #[error("bad tuning field `{field}`: {rule}")]
    #[non_exhaustive]
    Tuning {
        /// The field's path, such as `dots.lanes` or `counts[1].slots`.
        field: String,
        /// The rule that it breaks.
        rule: String,
    },
    /// A file that breaks its format.
    #[error(
        "{}line {line}: {cause}",
        path.as_ref().map_or(String::new(), |path| format!("{}: ", path.display()))
    )]
    #[non_exhaustive]
    Parse {
        /// The file, or the name of the stream if it has one.
        path: Option<PathBuf>,
        /// The line at fault, counted from 1.
        line: u64,
        /// What is wrong with it.
        cause: String,
    },
    /// Reading or writing failed.
    #[error(transparent)]
    Io(#[from] std::io::Error),
    /// A size is past a limit, such as that of an index or of one of the device's bindings.
    #[error("{what} is {size}, over the limit of {limit}")]
    #[non_exhaustive]
    Limit {
        /// The quantity, with its unit.
        what: &'static str,
        /// How much of it the call needs.
        size: u64,
        /// How much there can be.
        limit: u64,
    },
    /// The work does not fit under the caller's cap on device memory.
    #[error("the work needs at least {needed} bytes of device memory, over the cap of {cap}")]
    #[non_exhaustive]
    MemoryCap {
        /// Bytes in use, with the allocation that was refused.
        needed: u64,
        /// The cap in bytes.
        cap: u64,
    },
    /// The device refused an allocation.
    #[error("out of device memory while allocating {bytes} bytes")]
    #[non_exhaustive]
    OutOfDeviceMemory {
        /// The size of the allocation.
        bytes: u64,
    },
    /// There is no more of the memory that both the host and the device reach, which transfers pass through.
    #[error("out of staging memory while allocating {bytes} bytes for a transfer")]
    #[non_exhaustive]
    OutOfStagingMemory {
        /// The size of the allocation.
        bytes: u64,
    },
    /// The host refused an allocation.
    #[error("out of host memory while allocating {bytes} bytes")]
    #[non_exhaustive]
    OutOfHostMemory {
        /// The size of the allocation.
        bytes: u64,
    },
    /// The back end or device that was asked for is not on this machine.
    #[error("{0}")]
    Unavailable(String),
    /// The device lacks something that the call needs, such as f64.
    #[error("{0}")]
    Unsupported(String),
    /// The driver computed a wrong answer in the self-test, so its results cannot be trusted.
    #[error("the driver {driver} cannot be used: {fault}")]
    #[non_exhaustive]
    FaultyDriver {
        /// The device with its driver's name and version.
        driver: String,
        /// What the self-test saw.
        fault: &'static str,
    },
    /// The matrices, plans or steps of a call belong to different contexts.
    #[error("the operands belong to different contexts")]
    WrongContext,
    /// A [`Watch`](crate::Watch) stopped the work.
    #[error("the work was interrupted")]
    Interrupted,
    /// The device is gone, and its context with it.
    #[error("the device was lost: {0}")]
    DeviceLost(String),
    /// The driver or the shader compiler refused a call.
    #[error("the device refused a call: {0}")]
    Device(String),
}

impl Error {
    pub(crate) fn expression(text: &str, position: usize, cause: impl Into<String>) -> Self {
        Self::Expression { text: text.into(), position, cause: cause.into() }
    }

    /// Whether fewer rows at once might avoid the error.
    pub(crate) fn is_too_large(&self) -> bool {
        matches!(
            self,
            Self::MemoryCap { .. }
                | Self::Limit { .. }
                | Self::OutOfDeviceMemory { .. }
                | Self::OutOfStagingMemory { .. }
        )
    }
}

/// The end of the message for operands of these shapes, if a transpose would make them fit.
fn transposes_that_fit(left: (usize, usize), right: (usize, usize)) -> &'static str {
    match (left.0 == right.0, left.1 == right.1) {
        (true, true) => "; they would fit with either one transposed",
        (true, false) => "; they would fit with the left one transposed",
        (false, true) => "; they would fit with the right one transposed",
        // A row and a column of two lengths always fit the other way round, which nobody means.
        _ if left.0 == right.1 && left.0 > 1 => "; they would fit with both transposed",
        _ => "",
    }
}

/// Two lines: the text around a position, and a caret under it.
fn point_at(text: &str, position: usize) -> String {
    const AROUND: usize = 40;
    let column = text.char_indices().take_while(|&(index, _)| index < position).count();
    let skipped = column.saturating_sub(AROUND);
    let shown = text.chars().skip(skipped).take(2 * AROUND);
    let shown: String =
        shown.map(|c| if c.is_whitespace() || c.is_control() { ' ' } else { c }).collect();
    let margin = if skipped > 0 { " …" } else { "  " };
    format!("{margin}{shown}\n  {}^", " ".repeat(column - skipped))
}

#[test]
fn shapes_that_a_transpose_would_fit_say_so() {
    let message = |left, right| Error::InnerSizes { left, right }.to_string();
    assert!(message((2, 3), (2, 3)).ends_with("either one transposed"));
    assert!(message((2, 3), (2, 4)).ends_with("the left one transposed"));
    assert!(message((2, 3), (4, 3)).ends_with("the right one transposed"));
    assert!(message((2, 3), (4, 2)).ends_with("both transposed"));
    assert!(
        message((2, 3), (4, 5)).ends_with("differ") && message((1, 3), (4, 1)).ends_with("differ")
    );
    let mask = Error::WrongShape { what: "mask", found: (2, 3), wanted: (3, 2) };
    assert!(mask.to_string().ends_with("its transpose would fit"));
}
