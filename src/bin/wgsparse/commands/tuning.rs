//! `wgsparse tuning`.

use wgsparse::ScalarKind;

use crate::cli::args::{Backend, ShowTuning};
use crate::cli::failure::{Failure, Result};
use crate::cli::{console, engine};

pub fn run(args: &ShowTuning) -> Result<()> {
    let backend = if args.backend == Backend::Auto { Backend::Wgpu } else { args.backend };
    let context = engine::open(backend, &args.device, ScalarKind::Bool)?;
    let table =
        context.tuning().ok_or_else(|| Failure::Usage("the host has no tuning table".into()))?;
    let info = context.device_info();
    let heading =
        format!("{} on {backend}, {}", info.name(), info.driver(), backend = info.backend());
    console::print(format_args!("# {}\n{}", heading.escape_debug(), table.to_string().trim_end()))
}
