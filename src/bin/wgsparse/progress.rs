//! A progress bar that appears only at a terminal, and only once the work proves long.

use std::io::{self, IsTerminal, Write, stderr};
use std::ops::Deref;
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

const DELAY: Duration = Duration::from_millis(500);
const TICK: Duration = Duration::from_millis(100);

/// A spinner until it has a length. It is erased when dropped.
pub struct Progress {
    bar: ProgressBar,
    /// The thread that draws, and a channel whose closing stops it.
    painter: Option<(JoinHandle<()>, Sender<()>)>,
}

impl Progress {
    pub fn new(activity: impl ToString) -> Self {
        Self::showing(ProgressBar::hidden(), activity)
    }

    /// For a hidden bar that already counts something.
    pub fn showing(bar: ProgressBar, activity: impl ToString) -> Self {
        let bar = (bar.with_elapsed(Duration::ZERO))
            .with_message(activity.to_string())
            .with_style(style("{spinner} {msg} ({elapsed})"));
        let painter = stderr().is_terminal().then(|| {
            let (bar, (sender, receiver)) = (bar.clone(), mpsc::channel());
            let paint = move || {
                let lasts = |time| receiver.recv_timeout(time) == Err(RecvTimeoutError::Timeout);
                if lasts(DELAY) {
                    bar.set_draw_target(ProgressDrawTarget::stderr());
                    while lasts(TICK) {
                        bar.tick();
                    }
                    bar.finish_and_clear();
                }
            };
            // The work can go on without a bar.
            Some((thread::Builder::new().spawn(paint).ok()?, sender))
        });
        Self { bar, painter: painter.flatten() }
    }

    /// Shows the bar until some work is done.
    pub fn during<R>(self, work: impl FnOnce() -> R) -> R {
        work()
    }

    /// Turns the spinner into a bar of `length` steps.
    pub fn measure(&self, length: u64) {
        self.bar.set_length(length);
        self.bar.set_style(style("{spinner} {msg} {wide_bar} {percent}% ({elapsed})"));
    }

    /// `sink`, but each line written to it is a step.
    pub fn count_lines(&self, sink: impl Write) -> impl Write {
        LineCounter { sink, bar: self.painter.as_ref().map(|_| self.bar.clone()) }
    }
}

struct LineCounter<W> {
    sink: W,
    bar: Option<ProgressBar>,
}

impl<W: Write> Write for LineCounter<W> {
    fn write(&mut self, text: &[u8]) -> io::Result<usize> {
        let written = self.sink.write(text)?;
        if let Some(bar) = &self.bar {
            bar.inc(memchr::memchr_iter(b'\n', &text[..written]).count() as u64);
        }
        Ok(written)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.sink.flush()
    }
}

fn style(template: &str) -> ProgressStyle {
    ProgressStyle::with_template(template).expect("the template is valid")
}

impl Deref for Progress {
    type Target = ProgressBar;

    fn deref(&self) -> &ProgressBar {
        &self.bar
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        if let Some((thread, sender)) = self.painter.take() {
            drop(sender);
            let _ = thread.join();
        }
    }
}
