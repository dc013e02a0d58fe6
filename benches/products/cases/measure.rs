//! Checks and times a contender that is one call.

use std::cell::Cell;
use std::fmt::Display;
use std::time::Duration;

use wgsparse::Report;

use crate::cusparse::Trials;
use crate::failure::Failure;
use crate::timing::{median_within, timed, warm};
use crate::{Result, table};

/// The most calls between two waits.
const LONGEST_RUN: u32 = 200;

#[derive(Clone, Copy)]
pub struct Effort {
    pub budget: Duration,
    /// A call that takes longer is timed once, when it is checked.
    pub slow: Duration,
}

pub struct Measured {
    /// One call with its wait.
    pub median: Duration,
    pub runs: usize,
    /// Each call in a run of many with one wait at the end.
    pub in_a_run: Option<Duration>,
    pub scratch_bytes: Option<u64>,
    pub notes: Vec<String>,
}

impl Measured {
    pub fn noting(mut self, note: impl Display) -> Self {
        self.notes.insert(0, note.to_string());
        self
    }

    pub fn with_report(mut self, report: &Report) -> Self {
        self.scratch_bytes = Some(report.scratch_bytes());
        self.notes.push(table::kernels(report));
        let buckets = report.buckets().map(|(name, entries)| format!("{name} {entries}"));
        if report.buckets().len() > 0 {
            self.notes.push(format!("buckets: {}", buckets.collect::<Vec<_>>().join(", ")));
        }
        self
    }
}

pub type Outcome = Result<Measured, Failure>;

/// What a check says of a result.
pub type Verdict = Result<(), Failure>;

pub fn verdict(difference: Option<String>) -> Verdict {
    difference.map_or(Ok(()), |how| Err(Failure::Wrong(how)))
}

/// Times a call that waits for its result.
pub fn checked<R>(
    effort: Effort,
    call: impl Fn() -> Result<R>,
    check: impl FnOnce(R) -> Verdict,
) -> Outcome {
    // The second call is the one checked: like the timed ones, it gets used buffers.
    call()?;
    let (time, result) = timed(&call)?;
    check(result)?;
    let (median, runs) = warm(time, time > effort.slow, effort.budget, || Ok(timed(&call)?.0))?;
    Ok(Measured { median, runs, in_a_run: None, scratch_bytes: None, notes: Vec::new() })
}

/// Times a call of wgsparse's and, unless it is slow, its kernels, which `call(true)` asks for.
pub fn reported<R>(
    effort: Effort,
    call: impl Fn(bool) -> wgsparse::Result<(R, Report)>,
    check: impl FnOnce(R) -> Verdict,
) -> Outcome {
    let kept = Cell::new(Report::default());
    let check = |(result, report)| {
        kept.set(report);
        check(result)
    };
    let measured = checked(effort, || Ok(call(false)?), check)?;
    let report = if measured.runs > 1 { call(true)?.1 } else { kept.take() };
    Ok(measured.with_report(&report))
}

/// Times a call alone and in a run, where `run(n)` makes n calls and then waits.
pub fn repeated(
    effort: Effort,
    run: impl Fn(usize) -> Result<()>,
    check: impl FnOnce() -> Verdict,
) -> Outcome {
    let budget = effort.budget / 2;
    let measured = checked(Effort { budget, ..effort }, || run(1), |()| check())?;
    let in_a_run = Some(each_in_a_run(budget, 3, measured.median, run)?);
    Ok(Measured { in_a_run, ..measured })
}

/// The median over at least `runs` runs, each long enough for a quarter of the budget.
fn each_in_a_run(
    budget: Duration,
    runs: usize,
    alone: Duration,
    run: impl Fn(usize) -> Result<()>,
) -> Result<Duration> {
    let calls = (budget.div_duration_f64(4 * alone) as u32).clamp(1, LONGEST_RUN);
    let (median, _) = median_within(budget, runs, || Ok(timed(|| run(calls as usize))?.0))?;
    Ok(median / calls)
}

/// A short, unchecked measure of one call, where `run(n)` makes n calls and then waits.
pub fn trial(effort: Effort, run: impl Fn(usize) -> Result<()>) -> Result<Duration> {
    run(1)?;
    let (budget, (alone, ())) = (effort.budget / 25, timed(|| run(1))?);
    if alone > budget { Ok(alone) } else { each_in_a_run(budget, 1, alone, run) }
}

/// Measures the choice that is fastest in a trial, or the next if that one fails or is wrong.
pub fn best_of<Choice: Copy + Display>(
    choices: impl IntoIterator<Item = Choice>,
    trial: impl Fn(Choice) -> Result<Duration>,
    measure: impl Fn(Choice) -> Outcome,
) -> Outcome {
    let Trials { ranked, mut notes } = Trials::run(choices, |choice| Ok((trial(choice)?, ())));
    let mut failure: fn(String) -> Failure = Failure::Failed;
    for (choice, ()) in ranked {
        match measure(choice) {
            Ok(measured) => return Ok(measured.noting(format!("{choice}, from trials of {notes}"))),
            Err(other) => {
                notes += &format!("; {choice} {} ({})", other.status(), other.reason());
                if let Failure::Wrong(_) = other {
                    failure = Failure::Wrong;
                }
            }
        }
    }
    Err(failure(notes))
}
