//! Why a contender has no time, and what that means for the exit status.

use std::error::Error;
use std::panic::{AssertUnwindSafe, catch_unwind};

use crate::Result;

#[derive(Clone)]
pub enum Failure {
    /// No result, for this reason.
    Failed(String),
    /// A result that differs from the reference in this way.
    Wrong(String),
}

impl Failure {
    /// What stands in place of the time.
    pub fn status(&self) -> &'static str {
        match self {
            Self::Failed(_) => "failed",
            Self::Wrong(_) => "**WRONG**",
        }
    }

    pub fn reason(&self) -> &str {
        let (Self::Failed(reason) | Self::Wrong(reason)) = self;
        reason
    }
}

impl<E: Into<Box<dyn Error>>> From<E> for Failure {
    fn from(error: E) -> Self {
        let error = error.into();
        match error.downcast_ref() {
            // A result's arrays are no matrix: their columns are unsorted, say.
            Some(wgsparse::Error::InvalidMatrix(_)) => Self::Wrong(error.to_string()),
            _ => Self::Failed(error.to_string()),
        }
    }
}

/// Makes a panic a failure: cudarc panics on a missing symbol.
pub fn guarded<R>(work: impl FnOnce() -> Result<R, Failure>) -> Result<R, Failure> {
    catch_unwind(AssertUnwindSafe(work))
        .unwrap_or_else(|_| Err(Failure::Failed("panicked; see standard error".into())))
}

/// How the contenders fared in one operation.
#[derive(Default)]
pub struct Tally {
    measured: usize,
    wrong: usize,
}

impl Tally {
    pub fn add<M>(&mut self, contender: &str, input: &str, outcome: &Result<M, Failure>) {
        match outcome {
            Ok(_) => self.measured += 1,
            Err(Failure::Failed(_)) => {}
            Err(Failure::Wrong(how)) => {
                eprintln!("WRONG RESULT from {contender} on {input}: {how}");
                self.wrong += 1;
            }
        }
    }

    pub fn verdict(&self) -> Result<()> {
        match self {
            Self { wrong: 1.., .. } => Err(format!("WRONG RESULTS: {}", self.wrong).into()),
            Self { measured: 0, .. } => Err("nothing was measured".into()),
            _ => Ok(()),
        }
    }
}
