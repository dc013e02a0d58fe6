//! The library's errors in Python's terms.

use pyo3::exceptions::{PyKeyboardInterrupt, PyMemoryError, PyRuntimeError, PyValueError};
use pyo3::{PyErr, create_exception};
use wgsparse::Error;

create_exception!(
    wgsparse,
    DeviceError,
    PyRuntimeError,
    "The device is missing, lacks what the call needs, or has failed."
);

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
