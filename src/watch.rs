//! Follows long work from another thread, and stops it.

use std::cell::RefCell;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};

use parking_lot::Mutex;

use crate::{Error, Result};

thread_local! {
    static CURRENT: RefCell<Option<Watch>> = const { RefCell::new(None) };
}

/// Tells how far some work has come, and can interrupt it. Clones share it, across threads too.
///
/// ```
/// use wgsparse::{Context, Error, Watch, io};
///
/// let a = Context::host().upload(&io::generate::<f32>("gen:grid5:16")?)?;
/// let watch = Watch::default();
/// watch.interrupt(); // usually from another thread
/// assert!(matches!(watch.during(|| a.matmul(&a).wait()), Err(Error::Interrupted)));
/// assert_eq!(a.matmul(&a).wait()?.nnz(), 3012);
/// # Ok::<(), wgsparse::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Watch(Arc<State>);

#[derive(Debug, Default)]
struct State {
    is_interrupted: AtomicBool,
    /// The name and the total of the outermost stage under way.
    stage: Mutex<Option<(&'static str, u64)>>,
    done: AtomicU64,
}

/// How far one stage of some work has come. Work may have several stages, or none that is long.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Progress {
    /// A word for people, such as "multiplying".
    pub stage: &'static str,
    /// From 0 to 1.
    pub fraction: f64,
}

impl Watch {
    /// Watches all that `work` [waits](crate::Pending::wait) for on this thread.
    pub fn during<T>(&self, work: impl FnOnce() -> T) -> T {
        struct Restore(Option<Watch>);
        impl Drop for Restore {
            fn drop(&mut self) {
                CURRENT.set(self.0.take());
            }
        }
        let _outer = Restore(CURRENT.replace(Some(self.clone())));
        work()
    }

    /// Ends the work with [`Error::Interrupted`]: on the host within a row of a product, and on a
    /// device after the submit under way. The context stays usable.
    pub fn interrupt(&self) {
        self.0.is_interrupted.store(true, Relaxed);
    }

    /// The stage under way, if there is one.
    pub fn progress(&self) -> Option<Progress> {
        let (stage, total) = (*self.0.stage.lock())?;
        let fraction = self.0.done.load(Relaxed).min(total) as f64 / total.max(1) as f64;
        Some(Progress { stage, fraction })
    }

    fn check(&self) -> Result<()> {
        if self.0.is_interrupted.load(Relaxed) { Err(Error::Interrupted) } else { Ok(()) }
    }
}

/// Whether this thread is inside [`Watch::during`].
pub(crate) fn is_watched() -> bool {
    CURRENT.with_borrow(Option::is_some)
}

/// Fails if this thread's work has been interrupted.
pub(crate) fn check() -> Result<()> {
    CURRENT.with_borrow(|watch| watch.as_ref().map_or(Ok(()), Watch::check))
}

/// A long loop, which any thread can advance. It reports to the watch of the thread that began it.
pub(crate) struct Stage {
    watch: Option<Watch>,
    /// A stage inside another only checks for an interruption.
    is_shown: bool,
    /// [`Stage::step`] counts so many at once, so that threads seldom meet at the counter.
    stride: u64,
}

impl Stage {
    pub(crate) fn begin(name: &'static str, total: u64) -> Self {
        let watch = CURRENT.with_borrow(Clone::clone);
        let is_shown = watch.as_ref().is_some_and(|Watch(state)| {
            let mut stage = state.stage.lock();
            let is_outermost = stage.is_none();
            if is_outermost {
                *stage = Some((name, total));
                state.done.store(0, Relaxed);
            }
            is_outermost
        });
        Self { watch, is_shown, stride: (total >> 10).next_power_of_two() }
    }

    /// Counts so much more of the total as done, and fails if the work has been interrupted.
    pub(crate) fn advance(&self, more: u64) -> Result<()> {
        let Some(watch) = &self.watch else { return Ok(()) };
        if self.is_shown && more > 0 {
            watch.0.done.fetch_add(more, Relaxed);
        }
        watch.check()
    }

    /// [`Stage::advance`] by one item, given its number.
    #[inline]
    pub(crate) fn step(&self, item: usize) -> Result<()> {
        self.advance(if item as u64 & (self.stride - 1) == 0 { self.stride } else { 0 })
    }
}

impl Drop for Stage {
    fn drop(&mut self) {
        if let Some(Watch(state)) = self.watch.as_ref().filter(|_| self.is_shown) {
            *state.stage.lock() = None;
        }
    }
}

#[test]
fn only_the_outermost_stage_shows_and_any_can_be_interrupted() {
    let watch = Watch::default();
    watch.during(|| {
        let (outer, inner) = (Stage::begin("outer", 4096), Stage::begin("inner", 2));
        (0..1024).try_for_each(|item| outer.step(item)).unwrap();
        inner.advance(2).unwrap();
        assert_eq!(watch.progress(), Some(Progress { stage: "outer", fraction: 0.25 }));
        watch.interrupt();
        assert!(inner.step(1).is_err() && check().is_err());
    });
    assert!(watch.progress().is_none() && check().is_ok());
}
