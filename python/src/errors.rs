//! The library's errors in Python's terms.

use std::error::Error as _;
use std::path::PathBuf;

use pyo3::create_exception;
use pyo3::exceptions::{
    PyKeyboardInterrupt, PyMemoryError, PyOSError, PyRuntimeError, PyValueError,
};
use pyo3::prelude::*;
use wgsparse::Error;

create_exception!(
    wgsparse,
    DeviceError,
    PyRuntimeError,
    "The device is missing, lacks what the call needs, or has failed."
);

/// As [`to_python`], but a system's error has its `errno` and `filename`, like one of `open`.
pub fn naming(py: Python<'_>, error: Error, path: PathBuf) -> PyErr {
    let system = match &error {
        Error::Io(error) if cfg!(unix) => error.source().and_then(|it| it.downcast_ref()),
        _ => None,
    };
    let Some(errno) = system.and_then(std::io::Error::raw_os_error) else {
        return to_python(error);
    };
    match py.import("os").and_then(|os| os.call_method1("strerror", (errno,))) {
        Ok(text) => PyOSError::new_err((errno, text.unbind(), path.into_os_string())),
        Err(error) => error,
    }
}

pub fn to_python(error: Error) -> PyErr {
    let message = error.to_string();
    match error {
        Error::Io(error) => error.into(),
        Error::Interrupted => PyKeyboardInterrupt::new_err(message),
        Error::Limit { .. }
        | Error::MemoryCap { .. }
        | Error::OutOfDeviceMemory { .. }
        | Error::OutOfStagingMemory { .. }
        | Error::OutOfHostMemory { .. } => PyMemoryError::new_err(message),
        Error::Unavailable(_)
        | Error::Unsupported(_)
        | Error::FaultyDriver { .. }
        | Error::DeviceLost(_)
        | Error::Device(_) => DeviceError::new_err(message),
        _ => PyValueError::new_err(message),
    }
}
