//! A device as an app opens it.

use wgsparse::{Context, wgpu};

use crate::Result;

/// On the fastest adapter's graphics queue, with the recommended features and limits.
pub fn open_device() -> Result<(wgpu::Device, wgpu::Queue)> {
    let power_preference = wgpu::PowerPreference::HighPerformance;
    let options = wgpu::RequestAdapterOptions { power_preference, ..Default::default() };
    let adapter = pollster::block_on(wgpu::Instance::default().request_adapter(&options))?;
    Ok(pollster::block_on(adapter.request_device(&wgpu::DeviceDescriptor {
        required_features: Context::recommended_features(&adapter),
        required_limits: Context::recommended_limits(&adapter),
        ..Default::default()
    }))?)
}
