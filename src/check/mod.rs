//! Holds every operation on a device against the host, as `wgsparse check` does.
//!
//! ```
//! use wgsparse::check::{Checks, Verdict};
//! use wgsparse::{Context, ScalarKind};
//!
//! let gpu = Context::open().wait()?;
//! let checks = Checks::new(&gpu).quick(true).scalars([ScalarKind::F32]).only(["union"]);
//! for finding in checks.run(|_, _| ())? {
//!     assert_eq!(finding.verdict, Verdict::Right, "{}", finding.name);
//! }
//! # Ok::<(), wgsparse::Error>(())
//! ```

pub(crate) mod answer;
mod bench;
pub(crate) mod catalogue;
mod inputs;
pub(crate) mod operands;
pub(crate) mod operations;

mod timings;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicUsize, Ordering};

use bench::{Check, Inputs};
pub use timings::Timing;

use crate::{BackendKind, Context, Error, Result, ScalarKind};

/// A choice of checks for one device. Unless it is narrowed, it has every operation in every scalar.
///
/// The operands' values make every sum exact in any order, so results must equal the host's. Only
/// norms, solutions, `exp`, `log`, `pow` and the Gram kernels other than the linear one are allowed their rounding.
#[derive(Clone, Debug)]
#[must_use]
pub struct Checks {
    context: Context,
    scalars: Vec<ScalarKind>,
    words: Vec<String>,
    is_quick: bool,
}

/// The outcome of one check in one scalar.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Finding {
    /// The operation, with any method or option. These names may change.
    pub name: &'static str,
    /// The scalar of its operands.
    pub scalar: ScalarKind,
    /// How the device did.
    pub verdict: Verdict,
}

/// How a device did in a check. The texts are for people, and name the first input that failed.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Verdict {
    /// Each result was the host's.
    Right,
    /// A result differed from the host's.
    Wrong(String),
    /// A call failed.
    Error(String),
    /// The device lacks the scalar, or the operation has no meaning on it.
    NotAvailable,
}

impl Checks {
    /// All the checks, for this context's device.
    pub fn new(context: &Context) -> Self {
        let scalars = ScalarKind::ALL.to_vec();
        Self { context: context.clone(), scalars, words: Vec::new(), is_quick: false }
    }

    /// Keeps to these scalars.
    pub fn scalars(mut self, scalars: impl IntoIterator<Item = ScalarKind>) -> Self {
        let wanted = Vec::from_iter(scalars);
        self.scalars.retain(|scalar| wanted.contains(scalar));
        self
    }

    /// Keeps to the checks whose names contain one of these words, if there are any.
    pub fn only(self, words: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { words: words.into_iter().map(Into::into).collect(), ..self }
    }

    /// Uses only small inputs, which suit a software device and reach fewer kernels.
    pub fn quick(self, is_quick: bool) -> Self {
        Self { is_quick, ..self }
    }

    /// Runs the checks, and blocks until all have ended, whatever fails. `progress` hears how many
    /// have ended and how many there are. The findings come check by check, and then by scalar.
    ///
    /// It is an [`Error::InvalidArgument`] if the context is the host, if a word matches no check, or
    /// if none of the checks is available.
    pub fn run(&self, progress: impl Fn(usize, usize) + Sync) -> Result<Vec<Finding>> {
        let (checks, ended) = (self.chosen()?, AtomicUsize::new(0));
        let inputs = Inputs::new(self.context.device_info(), self.is_quick);
        let in_scalar = |scalar| {
            let bench = inputs.on(&self.context, scalar);
            let verdicts = checks.iter().map(|check| {
                let verdict = bench.judge(check);
                progress(
                    ended.fetch_add(1, Ordering::Relaxed) + 1,
                    checks.len() * self.scalars.len(),
                );
                Finding { name: check.name(), scalar, verdict }
            });
            verdicts.collect::<Vec<_>>()
        };
        // Nearly all the time goes to compiling kernels, so each scalar has a thread.
        let mut findings = std::thread::scope(|scope| {
            let start = |&scalar| {
                std::thread::Builder::new().spawn_scoped(scope, move || in_scalar(scalar))
            };
            let threads = self.scalars.iter().map(start).collect::<Result<Vec<_>, _>>()?;
            let findings = threads.into_iter().map(|thread| thread.join());
            let findings =
                findings.flat_map(|it| it.unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
            Ok::<Vec<_>, Error>(findings.collect())
        })?;
        findings
            .sort_by_key(|finding| checks.iter().position(|check| check.name() == finding.name));
        Ok(findings)
    }

    /// Times a few operations, which takes some seconds on a GPU.
    pub fn timings(&self) -> Vec<Timing> {
        timings::measure(&self.context, self.is_quick)
    }

    fn chosen(&self) -> Result<Vec<Check>> {
        let refuse = |cause: String| Err(Error::InvalidArgument(cause));
        let device = self.context.device_info();
        if device.backend() == BackendKind::Host {
            return refuse("the host cannot be checked against itself".into());
        }
        let mut checks = Check::all();
        let has = |check: &Check, word: &String| check.name().contains(word.as_str());
        if let Some(word) = self.words.iter().find(|word| !checks.iter().any(|it| has(it, word))) {
            let names: Vec<_> = checks.iter().map(Check::name).collect();
            return refuse(format!("no check's name has {word:?}: they are {}", names.join(", ")));
        }
        checks.retain(|check| {
            self.words.is_empty() || self.words.iter().any(|word| has(check, word))
        });
        if !checks.iter().any(|check| self.scalars.iter().any(|&it| check.is_available(device, it)))
        {
            return refuse(format!("none of these checks is available on {}", device.name()));
        }
        Ok(checks)
    }
}

/// The message of an error, or of a panic: wgpu panics when it loses a device in some ways.
fn guarded<T>(work: impl FnOnce() -> Result<T>) -> Result<T, String> {
    match catch_unwind(AssertUnwindSafe(work)) {
        Ok(result) => result.map_err(|error| error.to_string()),
        Err(panic) => {
            let owned = panic.downcast_ref::<String>().map(String::as_str);
            Err(format!("a panic: {}", owned.or(panic.downcast_ref().copied()).unwrap_or("")))
        }
    }
}
