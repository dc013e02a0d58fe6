//! The options that several commands share.

use std::num::NonZeroU32;
use std::path::PathBuf;

use clap::{Args, ValueEnum};
use wgsparse::ScalarKind;

use super::Reading;
use crate::cli::failure::{Result, require};

#[derive(Args)]
pub struct Device {
    /// Which device, as numbered by `wgsparse devices` [default: the best]
    #[arg(long = "device", value_name = "N")]
    pub number: Option<usize>,
    /// Keep wgpu to WebGPU's default limits, with no optional feature
    #[arg(long)]
    pub portable: bool,
    /// Change fields of the device's tuning table, which `wgsparse tuning` prints
    #[arg(long, value_name = "FILE.toml")]
    pub tuning: Option<PathBuf>,
}

impl Device {
    /// For a command that has one back end.
    pub fn check_profile(&self, backend: Backend) -> Result<()> {
        let reason = "--portable is a profile of wgpu, and CUDA has none";
        require(!(self.portable && backend == Backend::Cuda), reason)
    }
}

#[derive(Args)]
pub struct Common {
    #[command(flatten)]
    pub device: Device,
    /// The type of the values: f32, f64, c64, c128, i32, u32, i64 or bool [default: f64, or c128
    /// for a complex file; f32 or c64 if --backend wgpu has no f64]
    #[arg(long = "type", value_name = "TYPE")]
    pub scalar: Option<ScalarKind>,
    /// Device memory for scratch and the result's panels, beyond the operands, as in 256M. A hard
    /// cap for sparse products and gram; other work takes the scratch it needs, with a notice
    #[arg(long, value_name = "SIZE", value_parser = wgsparse::parse_size)]
    pub memory: Option<u64>,
    /// Warm up, run N times with the operands resident, and report the median
    #[arg(long, value_name = "N")]
    pub repeat: Option<NonZeroU32>,
    /// Print the summary as one JSON object
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub reading: Reading,
}

// Those of a command that computes on one back end.
#[derive(Args)]
pub struct OneBackend {
    /// Where to compute
    #[arg(long, value_enum, default_value_t = Backend::Auto)]
    pub backend: Backend,
    /// List each kernel's launches and time, and each bucket's entries
    #[arg(long)]
    pub profile: bool,
    #[command(flatten)]
    pub common: Common,
}

// Those of a command that has no work for a device.
#[derive(Args)]
pub struct HostOnly {
    /// This command always runs on the host
    #[arg(long, value_parser = ["auto", "host"])]
    backend: Option<String>,
    /// The type of the values: f32, f64, c64, c128, i32, u32, i64 or bool [default: the file's own]
    #[arg(long = "type", value_name = "TYPE")]
    pub scalar: Option<ScalarKind>,
    /// Print the summary as one JSON object
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub reading: Reading,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Backend {
    /// A hardware adapter that has the type, else the host
    Auto,
    /// WGSL on any adapter, software ones too
    Wgpu,
    /// CUDA on an NVIDIA GPU
    Cuda,
    /// This machine's cores
    Host,
}
