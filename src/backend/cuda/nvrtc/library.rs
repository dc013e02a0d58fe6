//! NVRTC's functions, from a file of our choice. cudarc loads only one copy, and only by its name.

use std::ffi::{CStr, CString, c_char, c_int, c_void};
use std::path::{Path, PathBuf};
use std::ptr::{null, null_mut};

use libloading::Library;

use super::{OPTIONS, Target, Version};

type Status = c_int;
type Program = *mut c_void;
type Text = *const c_char;

/// A loaded copy of NVRTC. The functions have the types of nvrtc.h.
pub(super) struct Nvrtc {
    pub version: Version,
    /// The compute capabilities that it compiles for.
    pub targets: Vec<i32>,
    error_string: unsafe extern "C" fn(Status) -> Text,
    create:
        unsafe extern "C" fn(*mut Program, Text, Text, c_int, *const Text, *const Text) -> Status,
    compile: unsafe extern "C" fn(Program, c_int, *const Text) -> Status,
    destroy: unsafe extern "C" fn(*mut Program) -> Status,
    log: Output,
    cubin: Output,
    ptx: Output,
}

/// The two functions that hand over one of a compilation's outputs.
struct Output {
    size: unsafe extern "C" fn(Program, *mut usize) -> Status,
    copy: unsafe extern "C" fn(Program, *mut c_char) -> Status,
}

/// Loads one of NVRTC's files for good, so that its functions stay valid.
fn load(path: &Path) -> Result<&'static Library, libloading::Error> {
    // SAFETY: the name is that of a library of NVIDIA's, whose initialisers have no conditions.
    Ok(Box::leak(Box::new(unsafe { Library::new(path) }?)))
}

/// Loads the first of these that is there. NVRTC asks the system for its builtins library by name,
/// which outside the library path succeeds only if it is loaded already.
pub(super) fn preload(mut builtins: impl Iterator<Item = PathBuf>) {
    builtins.any(|path| load(&path).is_ok());
}

impl Nvrtc {
    pub(super) fn load(path: &Path) -> Result<Self, String> {
        load(path).and_then(Self::bind).map_err(|error| match std::error::Error::source(&error) {
            Some(cause) => cause.to_string(),
            None => error.to_string(),
        })
    }

    fn bind(library: &'static Library) -> Result<Self, libloading::Error> {
        type Query = unsafe extern "C" fn(*mut c_int) -> Status;
        type VersionQuery = unsafe extern "C" fn(*mut c_int, *mut c_int) -> Status;
        let (mut version, mut count) = (Version(0, 0), 0);
        // SAFETY: each function gets its type in nvrtc.h, and each query has room for its answer.
        // One that fails leaves zeros, which fit no card.
        unsafe {
            library.get::<VersionQuery>("nvrtcVersion")?(&mut version.0, &mut version.1);
            library.get::<Query>("nvrtcGetNumSupportedArchs")?(&mut count);
            let mut targets = vec![0; count.try_into().unwrap_or(0)];
            library.get::<Query>("nvrtcGetSupportedArchs")?(targets.as_mut_ptr());
            let output = |name: &str| -> Result<_, libloading::Error> {
                Ok(Output { size: *library.get(format!("{name}Size"))?, copy: *library.get(name)? })
            };
            Ok(Self {
                version,
                targets,
                error_string: *library.get("nvrtcGetErrorString")?,
                create: *library.get("nvrtcCreateProgram")?,
                compile: *library.get("nvrtcCompileProgram")?,
                destroy: *library.get("nvrtcDestroyProgram")?,
                log: output("nvrtcGetProgramLog")?,
                cubin: output("nvrtcGetCUBIN")?,
                ptx: output("nvrtcGetPTX")?,
            })
        }
    }

    pub(super) fn compile(&self, source: &str, target: Target) -> Result<Vec<u8>, String> {
        let text = |text: &str| CString::new(text).map_err(|error| error.to_string());
        let (source, architecture) =
            (text(source)?, text(&format!("--gpu-architecture={target}"))?);
        let options = Vec::from_iter(OPTIONS.into_iter().chain([&*architecture]).map(CStr::as_ptr));
        let output = match target {
            Target::Cubin(_) => &self.cubin,
            Target::Ptx(_) => &self.ptx,
        };
        let mut program = null_mut();
        // SAFETY: the texts end with zeros and outlive the program, which is live between its
        // creation and its destruction.
        unsafe {
            self.check((self.create)(&mut program, source.as_ptr(), null(), 0, null(), null()))?;
            let status = (self.compile)(program, options.len() as c_int, options.as_ptr());
            let code = match self.check(status) {
                Ok(()) => self.take(program, output),
                Err(error) => {
                    let log = self.take(program, &self.log).unwrap_or_default();
                    Err(format!(
                        "{error}\n{}",
                        String::from_utf8_lossy(&log).trim_end_matches('\0')
                    ))
                }
            };
            (self.destroy)(&mut program);
            code
        }
    }

    /// # Safety
    ///
    /// The program must be live.
    unsafe fn take(&self, program: Program, output: &Output) -> Result<Vec<u8>, String> {
        let mut size = 0;
        // SAFETY: the program is live.
        self.check(unsafe { (output.size)(program, &mut size) })?;
        let mut bytes = vec![0u8; size];
        // SAFETY: `bytes` has the size that NVRTC just asked for.
        self.check(unsafe { (output.copy)(program, bytes.as_mut_ptr().cast()) })?;
        Ok(bytes)
    }

    fn check(&self, status: Status) -> Result<(), String> {
        if status == 0 {
            return Ok(());
        }
        // SAFETY: NVRTC has a static text for every number, known to it or not.
        Err(unsafe { CStr::from_ptr((self.error_string)(status)) }.to_string_lossy().into())
    }
}
