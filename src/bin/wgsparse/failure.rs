//! Why a command stops.

use wgsparse::Error;

pub type Result<T, E = Failure> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
pub enum Failure {
    #[error(transparent)]
    Library(#[from] Error),
    /// An error that concerns one file or workload.
    #[error("{name}: {cause}")]
    Named { name: String, cause: Error },
    #[error("the back ends disagree: {0}")]
    Disagreement(String),
    #[error("{0} of the checks failed")]
    Checks(usize),
    /// Operands whose shapes do not suit the command or each other.
    #[error("{0}")]
    Shapes(String),
    #[error("cannot start the threads: {0}; RAYON_NUM_THREADS sets their number")]
    Threads(#[from] rayon::ThreadPoolBuildError),
    #[error("out of host memory for {0}")]
    NoRoom(&'static str),
    #[error("{0}")]
    Usage(String),
    /// The reader of standard output has had enough, as `head` does.
    #[error("standard output is closed")]
    ClosedPipe,
}

/// Wrong usage, for the given reason, unless the rule holds.
pub fn require(rule: bool, reason: &str) -> Result<()> {
    if rule { Ok(()) } else { Err(Failure::Usage(reason.into())) }
}

impl Failure {
    pub fn named(name: impl ToString, cause: impl Into<Error>) -> Self {
        Self::Named { name: name.to_string(), cause: cause.into() }
    }

    /// An error of reading or writing a file. The library has named the file in all but its limits.
    pub fn of_file(name: impl ToString, cause: Error) -> Self {
        match cause {
            Error::Limit { .. } | Error::OutOfHostMemory { .. } => Self::named(name, cause),
            cause => Self::Library(cause),
        }
    }

    pub fn of_stdout(cause: impl Into<Error>) -> Self {
        match cause.into() {
            Error::Io(error) if error.kind() == std::io::ErrorKind::BrokenPipe => Self::ClosedPipe,
            cause => Self::named("standard output", cause),
        }
    }
}
