//! Lists and opens devices.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use numpy::PyArrayDescr;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use wgsparse::{BackendKind, DeviceInfo, Error, Result, ScalarKind};

use crate::arrays::kind_of;
use crate::errors::to_python;
use crate::exit::DriverUse;
use crate::fork::Guarded;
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

fn driver_use(backend: BackendKind) -> PyResult<Option<DriverUse>> {
    (backend != BackendKind::Host).then(DriverUse::begin).transpose()
}

/// The devices of every back end that this machine has.
#[pyfunction]
pub fn devices(py: Python<'_>) -> PyResult<Vec<Description>> {
    let list = |(_, kind)| wgsparse::devices(kind).wait().unwrap_or_default();
    let all =
        worker::run(py, Some(DriverUse::begin()?), None, move || Ok(BACKENDS.map(list).concat()))?;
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
        driver: Option<DriverUse>,
        open: impl FnOnce() -> Result<wgsparse::Context> + Send + 'static,
    ) -> PyResult<Self> {
        let inner = worker::run(py, driver, None, open)?.map_err(to_python)?.into();
        Ok(Self { inner, is_lost: false.into() })
    }

    /// Refuses a device that was opened before a fork.
    pub fn driver_use(&self) -> PyResult<Option<DriverUse>> {
        driver_use(self.inner.device_info().backend())
    }

    /// [`worker::run`], for work on this context.
    pub fn run<T: Send + 'static>(
        &self,
        py: Python<'_>,
        reporter: Reporter<'_>,
        work: impl FnOnce(&wgsparse::Context) -> Result<T> + Send + 'static,
    ) -> PyResult<T> {
        let (driver, context) = (self.driver_use()?, self.inner.clone());
        worker::run(py, driver, reporter, move || work(&context))?.map_err(|error| {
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
        Self::opened_by(py, Some(DriverUse::begin()?), || {
            Ok(wgsparse::Context::best(ScalarKind::F32).wait()?.0)
        })
    }

    #[staticmethod]
    #[pyo3(signature = (backend, index, portable = false))]
    fn open(py: Python<'_>, backend: &str, index: Option<usize>, portable: bool) -> PyResult<Self> {
        let Some(&(_, kind)) = BACKENDS.iter().find(|(name, _)| *name == backend) else {
            return Err(PyValueError::new_err(format!(
                "the device {backend:?} is not \"cpu\", \"wgpu\", \"cuda\" or one of devices()"
            )));
        };
        let builder = wgsparse::Context::builder().backend(kind).portable(portable);
        let builder = index.into_iter().fold(builder, |builder, index| builder.device(index));
        Self::opened_by(py, driver_use(kind)?, || builder.open().wait())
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
