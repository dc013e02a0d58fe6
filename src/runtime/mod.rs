//! What every operation needs above a back end: buffers, pipelines, a budget and a profile.

mod arguments;
mod budget;
mod device;
mod download;
mod job;
mod pipelines;
mod pool;
mod recording;
mod replay;
mod report;
mod runs;
mod tape;
pub(crate) mod tuning;

pub(crate) use arguments::Arguments;
pub(crate) use budget::Purpose;
pub(crate) use device::Device;
pub(crate) use download::{Download, Span, download};
pub(crate) use job::{Job, Ticket};
pub(crate) use pool::{Copies, Lease};
pub(crate) use recording::Recording;
pub(crate) use replay::Replay;
pub use report::{KernelReport, Report};
pub(crate) use runs::Runs;
