//! Takes a range in runs that are as long as the device allows, found by trying.

use std::ops::Range;

use crate::Result;

/// The caller tries the [`next`](Runs::next) run and hands the outcome to [`settle`](Runs::settle),
/// until no run is left.
#[derive(Clone, Debug)]
pub(crate) struct Runs {
    left: Range<usize>,
    length: usize,
    longest: usize,
}

impl Runs {
    /// The first run to be tried is the whole range.
    pub(crate) fn of(range: Range<usize>) -> Self {
        Self { left: range, length: usize::MAX, longest: usize::MAX }
    }

    /// From now on no run is longer than this, nor shorter than one.
    pub(crate) fn at_most(self, longest: usize) -> Self {
        Self { length: longest.max(1), longest: longest.max(1), ..self }
    }

    /// Sets the length of the next run, for a caller who knows better than to try.
    pub(crate) fn aim_for(&mut self, length: u64) {
        self.length = length.clamp(1, self.longest as u64) as usize;
    }

    pub(crate) fn next(&self) -> Option<Range<usize>> {
        let Range { start, end } = self.left;
        (start < end).then(|| start..start + self.length.min(end - start))
    }

    /// [`Runs::next`] for a range of a device's indices.
    pub(crate) fn next_rows(&self) -> Option<Range<u32>> {
        self.next().map(|run| run.start as u32..run.end as u32)
    }

    /// Moves past a run that succeeded, and lets the next be a little longer. A run that was too
    /// large is halved, and gives `None`. Any other error is passed on, as is that of a run of one.
    pub(crate) fn settle<T>(&mut self, outcome: Result<T>) -> Result<Option<T>> {
        let tried = self.next().map_or(0, |run| run.len());
        match outcome {
            Ok(made) => {
                self.left.start += tried;
                self.length = self.longest.min(tried.saturating_add(tried / 8 + 1));
                Ok(Some(made))
            }
            Err(error) if error.is_too_large() && tried > 1 => {
                self.length = tried / 2;
                Ok(None)
            }
            Err(error) => Err(error),
        }
    }
}

#[test]
fn runs_halve_until_they_fit_and_a_run_of_one_fails() {
    use crate::Error;
    let attempt = |run: Range<usize>| match run.len() > 3 || run.contains(&9) {
        true => Err(Error::MemoryCap { needed: 2, cap: 1 }),
        false => Ok(run),
    };
    let (mut runs, mut done) = (Runs::of(1..12), Vec::new());
    let error = loop {
        match runs.settle(attempt(runs.next().unwrap())) {
            Ok(run) => done.extend(run),
            Err(error) => break error,
        }
    };
    assert_eq!(done, [1..3, 3..6, 6..8, 8..9]);
    assert!(matches!(error, Error::MemoryCap { .. }));
}
