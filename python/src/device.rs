//! Lists and opens devices.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use numpy::PyArrayDescr;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use wgsparse::{BackendKind, DeviceInfo, Error, Result, ScalarKind};

use crate::arrays::kind_of;
use crate::errors::to_python;
use crate::fork::{Guarded, claim_drivers};
use crate::worker::{self, Reporter};

/// Each back end with its name in Python.
const BACKENDS: [(&str, BackendKind); 3] =
    [("wgpu", BackendKind::Wgpu), ("cuda", BackendKind::Cuda), ("cpu", BackendKind::Host)];

/// The fields of the package's `Device`.
type Description = (&'static str, usize, String, String, bool, bool, Option<String>);

fn describe(info: &DeviceInfo) -> Description {
    let backend = BACKENDS.iter().find(|(_, kind)| *kind == info.backend());
    (
        backend.map_or("", |(name, _)| name),
        info.number().unwrap_or(0),
        info.name().into(),
        info.driver().into(),
        info.is_software(),
        info.has_f64(),
        info.pci_address().map(String::from),
    )
}

/// The devices of every back end that this machine has.
#[pyfunction]
pub fn devices(py: Python<'_>) -> PyResult<Vec<Description>> {
    claim_drivers()?;
    let list = |(_, kind)| wgsparse::devices(kind).wait().unwrap_or_default();
    let all = worker::run(py, None, move || Ok(BACKENDS.map(list).concat()))?;
    Ok(all.map_err(to_python)?.iter().map(describe).collect())
}

#[pyclass(frozen, module = "wgsparse._native")]
pub struct Context {
    inner: Guarded<wgsparse::Context>,
    is_lost: AtomicBool,
}

impl Context {
    fn opened_by(
        py: Python<'_>,
        open: impl FnOnce() -> Result<wgsparse::Context> + Send + 'static,
    ) -> PyResult<Self> {
        let inner = worker::run(py, None, open)?.map_err(to_python)?.into();
        Ok(Self { inner, is_lost: false.into() })
    }

    /// Refuses a device that was opened before a fork.
    pub fn check_process(&self) -> PyResult<()> {
        if self.inner.device_info().backend() == BackendKind::Host {
            Ok(())
        } else {
            claim_drivers()
        }
    }

    /// [`worker::run`], for work on this context.
    pub fn run<T: Send + 'static>(
        &self,
        py: Python<'_>,
        reporter: Reporter<'_>,
        work: impl FnOnce(&wgsparse::Context) -> Result<T> + Send + 'static,
    ) -> PyResult<T> {
        self.check_process()?;
        let context = self.inner.clone();
        worker::run(py, reporter, move || work(&context))?.map_err(|error| {
            self.is_lost.fetch_or(matches!(error, Error::DeviceLost(_)), Relaxed);
            to_python(error)
        })
    }
}

#[pymethods]
impl Context {
    /// The best GPU, else the host.
    #[staticmethod]
    fn best(py: Python<'_>) -> PyResult<Self> {
        claim_drivers()?;
        Self::opened_by(py, || Ok(wgsparse::Context::best(ScalarKind::F32).wait()?.0))
    }

    #[staticmethod]
    #[pyo3(signature = (backend, index, portable = false))]
    fn open(py: Python<'_>, backend: &str, index: Option<usize>, portable: bool) -> PyResult<Self> {
        let Some(&(_, kind)) = BACKENDS.iter().find(|(name, _)| *name == backend) else {
            return Err(PyValueError::new_err(format!(
                "the device {backend:?} is not \"cpu\", \"wgpu\", \"cuda\" or one of devices()"
            )));
        };
        if kind != BackendKind::Host {
            claim_drivers()?;
        }
        let builder = wgsparse::Context::builder().backend(kind).portable(portable);
        let builder = index.into_iter().fold(builder, |builder, index| builder.device(index));
        Self::opened_by(py, || builder.open().wait())
    }

    #[getter]
    fn description(&self) -> Description {
        describe(self.inner.device_info())
    }

    #[getter]
    fn is_lost(&self) -> bool {
        self.is_lost.load(Relaxed)
    }

    fn has(&self, dtype: &Bound<'_, PyArrayDescr>) -> PyResult<bool> {
        Ok(self.inner.device_info().has_scalar(kind_of(dtype)?))
    }

    fn trim(&self, py: Python<'_>) -> PyResult<()> {
        self.run(py, None, |context| {
            context.trim();
            Ok(())
        })
    }
}
