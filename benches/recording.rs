//! What recording many steps costs an app's thread, beside as many dispatches of its own in one pass.

#[path = "products/app.rs"]
mod app;
#[allow(dead_code)]
#[path = "products/timing.rs"]
mod timing;

use std::time::Duration;

use timing::{median_within, milliseconds, timed};
use wgsparse::{Context, wgpu};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

const STEPS: usize = 500;
const CELLS: usize = 64;

const ADD_ONE: &str = "
@group(0) @binding(0) var<storage, read_write> x: array<f32>;

@compute @workgroup_size(64)
fn main(@builtin(local_invocation_index) cell: u32) {
    x[cell] += 1.0;
}";

fn main() -> Result<()> {
    let (device, queue) = app::open_device()?;
    let gpu = Context::from_wgpu(device.clone(), queue.clone()).wait()?;
    let mut x = gpu.zeros::<f32>(CELLS, 1).wait()?;
    let step = gpu.evaluate("x + 1").with("x", &x.clone()).step(&mut x).wait()?;
    let (chain, clear) = (gpu.chain([&step; STEPS])?, gpu.evaluate("0").step(&mut x).wait()?);

    let (pipeline, group) = own_kernel(&device, x.buffer_slice()?.buffer());
    let dispatch = |encoder: &mut wgpu::CommandEncoder| {
        let mut pass = encoder.begin_compute_pass(&Default::default());
        for _ in 0..STEPS {
            pass.set_pipeline(&pipeline);
            pass.set_bind_group(0, &group, &[]);
            pass.dispatch_workgroups(1, 1, 1);
        }
        Ok(())
    };
    // wgpu does most of its work when an encoder finishes, so that is timed too.
    let time = |record: &dyn Fn(&mut wgpu::CommandEncoder) -> wgsparse::Result<()>| {
        let frame = || {
            let mut encoder = device.create_command_encoder(&Default::default());
            record(&mut encoder)?;
            Ok(encoder.finish())
        };
        gpu.run([&clear]).wait()?;
        queue.submit([frame()?]);
        if x.download().wait()?.values() != [STEPS as f32; CELLS] {
            return Err("a recording gave a wrong result".into());
        }
        let (median, _) = median_within(Duration::from_millis(300), 3, || Ok(timed(frame)?.0))?;
        Ok(milliseconds(median)) as Result<f64>
    };

    let plain = time(&dispatch)?;
    let chained = time(&|encoder| chain.record(encoder))?;
    let apart = time(&|encoder| (0..STEPS).try_for_each(|_| step.record(encoder)))?;
    println!("On {}, {STEPS} plain dispatches take {plain:.3} ms.", gpu.device_info().name());
    for (name, ms) in [("chained", chained), ("one by one", apart)] {
        println!("As many steps, {name}: {ms:.3} ms, or {:.2} times as long.", ms / plain);
    }
    Ok(())
}

fn own_kernel(device: &wgpu::Device, x: &wgpu::Buffer) -> (wgpu::ComputePipeline, wgpu::BindGroup) {
    let source = wgpu::ShaderSource::Wgsl(ADD_ONE.into());
    let pipeline = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
        label: None,
        layout: None,
        module: &device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source }),
        entry_point: None,
        compilation_options: Default::default(),
        cache: None,
    });
    let group = device.create_bind_group(&wgpu::BindGroupDescriptor {
        label: None,
        layout: &pipeline.get_bind_group_layout(0),
        entries: &[wgpu::BindGroupEntry { binding: 0, resource: x.as_entire_binding() }],
    });
    (pipeline, group)
}
