//! A context on a host app's device.

use std::sync::Arc;

use crate::backend::wgpu::{self as backend, Wgpu};
use crate::{Context, Pending, Tuning};

impl Context {
    /// A context on the caller's device, with whatever features and limits it was opened with, so
    /// long as its compute limits reach WebGPU's defaults. Its error handlers stay as they are.
    ///
    /// As in any call to wgpu, the queue, and later the buffers and encoders, must be this device's.
    /// wgpu itself does not detect those of another [`wgpu::Instance`].
    ///
    /// ```
    /// use wgsparse::{Context, wgpu};
    ///
    /// # pollster::block_on(async {
    /// let adapter = wgpu::Instance::default().request_adapter(&Default::default()).await?;
    /// let descriptor = wgpu::DeviceDescriptor {
    ///     required_features: Context::recommended_features(&adapter),
    ///     required_limits: Context::recommended_limits(&adapter),
    ///     ..Default::default()
    /// };
    /// let (device, queue) = adapter.request_device(&descriptor).await?;
    /// let gpu = Context::from_wgpu(device.clone(), queue.clone()).await?;
    /// assert_eq!(gpu.device_info().name(), adapter.get_info().name);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// # }).unwrap();
    /// ```
    pub fn from_wgpu(device: wgpu::Device, queue: wgpu::Queue) -> Pending<'static, Self> {
        Self::from_wgpu_tuned(device, queue, Tuning::default())
    }

    /// [`Context::from_wgpu`] with changes to the device's stock tuning table, as
    /// [`ContextBuilder::tuning`](crate::ContextBuilder::tuning) makes them.
    pub fn from_wgpu_tuned(
        device: wgpu::Device,
        queue: wgpu::Queue,
        tuning: Tuning,
    ) -> Pending<'static, Self> {
        Self::from_wgpu_cached(device, queue, tuning, None)
    }

    /// [`Context::from_wgpu_tuned`] with a cache of the device's, which every pipeline then goes through.
    /// The caller saves its data, and a later run that starts from them compiles faster. Only a device
    /// with the feature `PIPELINE_CACHE` has one, so it may be `None`.
    pub fn from_wgpu_cached(
        device: wgpu::Device,
        queue: wgpu::Queue,
        tuning: Tuning,
        cache: Option<wgpu::PipelineCache>,
    ) -> Pending<'static, Self> {
        Pending::new(async move {
            Self::on_backend(Arc::new(Wgpu::shared(device, queue, cache).await?), &tuning).await
        })
    }

    /// The adapter's features that the library can use, for the caller to add to its own with `|`.
    /// None is required: subgroups and immediates make it faster, and the others give it kernel times,
    /// a [pipeline cache](Context::from_wgpu_cached) and `f64`, which needs both `SHADER_F64` and `SHADER_INT64`.
    pub fn recommended_features(adapter: &wgpu::Adapter) -> wgpu::Features {
        backend::wanted_features(adapter) | (adapter.features() & wgpu::Features::PIPELINE_CACHE)
    }

    /// WebGPU's default limits, raised to the adapter's where that allows larger matrices or faster
    /// kernels. [`or_better_values_from`](wgpu::Limits::or_better_values_from) adds them to the
    /// caller's own.
    pub fn recommended_limits(adapter: &wgpu::Adapter) -> wgpu::Limits {
        backend::wanted_limits(adapter)
    }
}
