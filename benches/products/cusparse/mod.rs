//! cuSPARSE over its raw bindings, on the default stream.

mod call;
mod convert;
mod dense;
mod pool;
mod raw;
mod sparse;
mod spgemm;
mod trials;

use std::sync::Arc;

pub use call::Choice;
use cudarc::cusparse::sys;
use cudarc::driver::CudaStream;
pub use dense::{Dense, Layout};
use pool::Pool;
use raw::{Owned, check};
pub use sparse::Sparse;
pub use spgemm::Algorithm;
pub use trials::Trials;

use crate::Result;

pub struct Cusparse {
    handle: Owned<sys::cusparseContext>,
    pub pool: Pool,
}

impl Cusparse {
    /// `stream` is a context's default stream, on which a new handle works.
    pub fn open(stream: Arc<CudaStream>) -> Result<Self> {
        stream.context().bind_to_thread()?;
        // SAFETY: this only loads cuSPARSE, whose initialisers have no preconditions.
        if !unsafe { sys::is_culib_present() } {
            return Err("cuSPARSE is not on the library path".into());
        }
        // SAFETY: the destructor is that of a handle.
        let handle =
            unsafe { Owned::new("Create", |raw| sys::cusparseCreate(raw), sys::cusparseDestroy)? };
        Ok(Self { handle, pool: Pool::new(stream) })
    }

    pub fn describe(&self) -> Result<String> {
        let mut version = 0;
        // SAFETY: the handle is live, and `version` is writable.
        check("GetVersion", unsafe { sys::cusparseGetVersion(self.handle.raw, &mut version) })?;
        let (major, minor, patch) = (version / 1000, version / 100 % 10, version % 100);
        Ok(format!("{}, cuSPARSE {major}.{minor}.{patch}", self.pool.stream.context().name()?))
    }

    /// Waits for all the work so far.
    pub fn wait(&self) -> Result<()> {
        Ok(self.pool.stream.synchronize()?)
    }
}
