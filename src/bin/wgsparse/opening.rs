//! A context that may still be opening while the operands are read.

use std::cell::{Cell, OnceCell};
use std::thread::{self, JoinHandle};

use wgsparse::{Context, Error, Fallback, ScalarKind};

use crate::cli::args::Device;
use crate::cli::engine;
use crate::cli::failure::{Failure, Result};

type Opened = wgsparse::Result<(Context, Option<Fallback>)>;

pub struct Opening {
    thread: Cell<Option<JoinHandle<Opened>>>,
    context: OnceCell<Context>,
}

impl From<Context> for Opening {
    fn from(context: Context) -> Self {
        Self { thread: Cell::new(None), context: context.into() }
    }
}

impl Opening {
    /// Starts to open the best GPU that has the scalar, or else the host.
    pub fn best(is_portable: bool, scalar: ScalarKind) -> Result<Self> {
        let open = move || Context::builder().portable(is_portable).open_or_host(scalar).wait();
        let thread = (thread::Builder::new().stack_size(8 << 20).spawn(open))
            .map_err(|cause| Failure::named("cannot start a thread", cause))?;
        Ok(Self { thread: Cell::new(Some(thread)), context: OnceCell::new() })
    }

    /// The first call waits for it, and says if it is the host.
    pub fn wait(&self, options: &Device) -> Result<&Context> {
        if let Some(thread) = self.thread.take() {
            let (context, fallback) =
                thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))?;
            engine::explain(fallback, options);
            return Ok(self.context.get_or_init(|| context));
        }
        Ok(self.context.get().ok_or(Error::Unavailable("the device failed to open".into()))?)
    }
}

/// A driver may crash if the process ends while it starts.
impl Drop for Opening {
    fn drop(&mut self) {
        drop(self.thread.take().map(JoinHandle::join));
    }
}
