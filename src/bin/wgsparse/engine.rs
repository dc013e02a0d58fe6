//! Chooses where to compute, and in which type.

use std::fs;
use std::path::Path;

use wgsparse::{BackendKind, Context, Error, Fallback, ScalarKind, Tuning};

use crate::cli::args::{Backend, Common, Device};
use crate::cli::console::notice;
use crate::cli::failure::{Failure, Result};

/// The context for work in this type. Left to choose, it is the host wherever the GPU lacks the type.
pub fn open(backend: Backend, options: &Device, scalar: ScalarKind) -> Result<Context> {
    let tuning = options.tuning.as_deref().map(read_tuning).transpose()?.unwrap_or_default();
    let kind = match backend {
        Backend::Host => return Ok(Context::host()),
        Backend::Auto | Backend::Wgpu => BackendKind::Wgpu,
        Backend::Cuda => BackendKind::Cuda,
    };
    let builder = Context::builder().backend(kind);
    let builder = builder.portable(options.portable && kind == BackendKind::Wgpu);
    let builder =
        options.number.into_iter().fold(builder, |builder, device| builder.device(device));
    let builder = builder.tuning(tuning);
    if backend != Backend::Auto {
        return Ok(builder.open().wait()?);
    }
    let (context, fallback) = builder.open_or_host(scalar).wait()?;
    explain(fallback, options);
    Ok(context)
}

/// Says why the host computes, if it was not asked to.
pub fn explain(fallback: Option<Fallback>, options: &Device) {
    match fallback {
        Some(Fallback::Lacks(scalar)) => notice(format_args!(
            "{} has no {scalar}: computing on the host; --type {} would use the GPU",
            place(options),
            narrower(scalar)
        )),
        Some(reason) => notice(format_args!("{reason}: computing on the host")),
        None => {}
    }
}

fn read_tuning(path: &Path) -> Result<Tuning> {
    let read = || fs::read_to_string(path)?.parse();
    read().map_err(|cause: Error| Failure::named(path.display(), cause))
}

/// The type asked for. Else it is `default`, or with a notice the narrower one if a context that the
/// user chose lacks that.
pub fn choose_scalar(options: &Common, default: ScalarKind, contexts: &[&Context]) -> ScalarKind {
    options.scalar.unwrap_or_else(|| {
        if contexts.iter().all(|context| context.device_info().has_scalar(default)) {
            return default;
        }
        notice(format_args!(
            "{} has no {default}: using {}",
            place(&options.device),
            narrower(default)
        ));
        narrower(default)
    })
}

/// The like type that every device has.
fn narrower(scalar: ScalarKind) -> ScalarKind {
    match scalar {
        ScalarKind::F64 => ScalarKind::F32,
        ScalarKind::C128 => ScalarKind::C64,
        ScalarKind::I64 => ScalarKind::I32,
        other => other,
    }
}

fn place(options: &Device) -> &'static str {
    if options.portable { "the portable profile" } else { "the device" }
}
