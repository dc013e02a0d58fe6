//! The module `wgsparse._native`. The Python package checks and converts its users' arguments, and
//! this hands them to the library. `_native.pyi` declares all that is here.

mod arrays;
mod assembly;
#[path = "../../src/bin/wgsparse/mod.rs"]
mod cli;
mod dense;
mod device;
mod errors;
mod exit;
mod fork;
mod jobs;
mod options;
mod read;
mod resident;
mod worker;

#[pyo3::pymodule]
mod _native {
    use std::ffi::OsString;

    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::assembly::{AssemblyPlan, assembly_plan};
    #[pymodule_export]
    use crate::dense::{Dense, evaluate, upload_dense, zeros};
    #[pymodule_export]
    use crate::device::{Context, devices};
    #[pymodule_export]
    use crate::errors::DeviceError;
    #[pymodule_export]
    use crate::exit::leave_drivers;
    #[pymodule_export]
    use crate::jobs::{Blocks, gram, matmul, matmul_blocks, ranking};
    #[pymodule_export]
    use crate::options::{keeps_least, parse_size};
    #[pymodule_export]
    use crate::read::read;
    #[pymodule_export]
    use crate::resident::{Matrix, Plan, upload};

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    /// Runs the command line, and gives its exit status.
    #[pyfunction]
    fn main(py: Python<'_>, arguments: Vec<OsString>) -> u8 {
        py.detach(|| crate::cli::main(arguments))
    }
}
