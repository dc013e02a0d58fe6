//! Chooses, among the machine's copies of NVRTC, one that can compile for the card and its driver.

mod library;
mod search;
mod target;

use std::ffi::CStr;
use std::fmt::{self, Display};

use library::Nvrtc;
use search::Search;
use target::Target;

use super::driver::unavailable;
use crate::Result;

/// Warnings about the constants that a variant does not use would bury an error.
pub(super) const OPTIONS: [&CStr; 2] = [c"--std=c++17", c"--disable-warnings"];

/// A major and a minor version of CUDA.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Version(pub i32, pub i32);

impl Version {
    /// The oldest driver, and the oldest NVRTC, that the back end works with.
    pub(super) const OLDEST: Self = Self(12, 0);
}

impl Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}", self.0, self.1)
    }
}

/// A copy of NVRTC, and the code that it is to make.
pub(super) struct Compiler {
    nvrtc: Nvrtc,
    target: Target,
}

impl Compiler {
    /// The first NVRTC that makes machine code for this driver and compute capability, or else the
    /// first that makes PTX for them. If there is none, the error says what is wrong with each.
    pub(super) fn find(driver: Version, capability: i32) -> Result<Self> {
        let search = Search::of_this_process();
        let (mut for_ptx, mut faults) = (None, Vec::new());
        for path in search.libraries() {
            let compiler = match Nvrtc::load(&path) {
                // A bare name that the system cannot load is most likely not there.
                Err(_) if !path.is_absolute() => continue,
                loaded => loaded.and_then(|nvrtc| {
                    let target = Target::choose(nvrtc.version, &nvrtc.targets, driver, capability)?;
                    library::preload(search.builtins(&path, nvrtc.version));
                    Ok(Self { nvrtc, target })
                }),
            };
            match compiler {
                Ok(found @ Self { target: Target::Cubin(_), .. }) => return Ok(found),
                Ok(found) => for_ptx = for_ptx.or(Some(found)),
                Err(fault) => faults.push(format!("{}: {fault}", path.display())),
            }
        }
        for_ptx.ok_or_else(|| {
            let cause = match faults.is_empty() {
                true => "the NVRTC library was not found".into(),
                false => format!("no NVRTC fits ({})", faults.join("; ")),
            };
            let package = target::package(driver, capability);
            unavailable(format!(
                "{cause}. Set CUDA_PATH to a CUDA toolkit, or run `pip install {package}`"
            ))
        })
    }

    /// The code for this CUDA C++, or the compiler's complaint.
    pub(super) fn compile(&self, source: &str) -> Result<Vec<u8>, String> {
        self.nvrtc.compile(source, self.target)
    }
}

impl Display for Compiler {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "NVRTC {} for {}", self.nvrtc.version, self.target)
    }
}
