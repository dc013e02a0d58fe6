//! Records commands into an encoder, ours or a caller's.

use super::{Compiled, Wgpu, Window};
use crate::backend::shader::FOLD;
use crate::backend::{Command, Launch};
use crate::{Error, Result};

/// The longest side of a grid that every device allows.
const GRID_SIDE: u32 = 65_535;

/// The room for one launch's parameters in a uniform buffer: the coarsest alignment of any device.
const PARAMETER_STRIDE: usize = 256;

impl Wgpu {
    /// Records the commands. With `clocks`, each launch gets a query set of its own there, for its
    /// start and its end.
    ///
    /// The parameters are part of the recording, so two recordings before one submit do not disturb
    /// each other.
    pub(crate) fn record(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        commands: &[Command],
        mut clocks: Option<&mut Vec<wgpu::QuerySet>>,
    ) -> Result<()> {
        let unprepared = commands.iter().filter_map(|command| match command {
            Command::Launch(launch) if launch.prepared.is_none() => Some(launch),
            _ => None,
        });
        let uniforms = self.create_uniforms(&unprepared.collect::<Vec<_>>())?;
        let mut bound = 0;
        let mut pass = None;
        for command in commands {
            match command {
                Command::Launch(launch) => {
                    let clock = clocks.as_deref_mut().map(|clocks| self.add_clock(clocks));
                    if clock.is_some() {
                        pass = None;
                    }
                    let pass = pass.get_or_insert_with(|| begin_pass(encoder, clock));
                    let group = match &launch.prepared {
                        Some(prepared) => prepared.get::<wgpu::BindGroup>()?.clone(),
                        None => {
                            bound += 1;
                            self.bind_group(launch, uniforms.as_ref(), bound - 1)?
                        }
                    };
                    self.dispatch(pass, launch, &group)?;
                }
                Command::Clear { buffer, bytes } => {
                    pass = None;
                    let window = buffer.get::<Window>()?;
                    encoder.clear_buffer(&window.buffer, window.bytes.start, Some(*bytes));
                }
                Command::Yield => {}
            }
        }
        Ok(())
    }

    fn add_clock<'a>(&self, clocks: &'a mut Vec<wgpu::QuerySet>) -> &'a wgpu::QuerySet {
        let descriptor =
            wgpu::QuerySetDescriptor { label: None, ty: wgpu::QueryType::Timestamp, count: 2 };
        clocks.push(self.device.create_query_set(&descriptor));
        &clocks[clocks.len() - 1]
    }

    /// The launches' parameters, on a device that has no immediates.
    pub(super) fn create_uniforms(&self, launches: &[&Launch]) -> Result<Option<wgpu::Buffer>> {
        if self.has_immediates || launches.is_empty() {
            return Ok(None);
        }
        let mut words = vec![0u32; launches.len() * PARAMETER_STRIDE / 4];
        for (launch, room) in launches.iter().zip(words.chunks_mut(PARAMETER_STRIDE / 4)) {
            room[..launch.parameters.len()].copy_from_slice(&launch.parameters);
        }
        let usage = wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST;
        let buffer = self.create_buffer(4 * words.len() as u64, usage)?;
        self.queue.write_buffer(&buffer, 0, bytemuck::cast_slice(&words));
        Ok(Some(buffer))
    }

    /// The launch's buffers, with the parameters at this place among `uniforms`.
    pub(super) fn bind_group(
        &self,
        launch: &Launch,
        uniforms: Option<&wgpu::Buffer>,
        place: usize,
    ) -> Result<wgpu::BindGroup> {
        let compiled = launch.pipeline.get::<Compiled>()?;
        let uniform = uniforms.map(|buffer| wgpu::BufferBinding {
            buffer,
            offset: (place * PARAMETER_STRIDE) as u64,
            size: wgpu::BufferSize::new(PARAMETER_STRIDE as u64),
        });
        let buffers = launch.buffers.iter().map(|buffer| buffer.get().map(Window::binding));
        let entries = buffers.chain(uniform.map(Ok)).zip(0..).map(|(buffer, binding)| {
            Ok(wgpu::BindGroupEntry { binding, resource: wgpu::BindingResource::Buffer(buffer?) })
        });
        Ok(self.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: Some(compiled.name),
            layout: &compiled.layout,
            entries: &entries.collect::<Result<Vec<_>, Error>>()?,
        }))
    }

    fn dispatch(
        &self,
        pass: &mut wgpu::ComputePass<'_>,
        launch: &Launch,
        group: &wgpu::BindGroup,
    ) -> Result<()> {
        pass.set_pipeline(&launch.pipeline.get::<Compiled>()?.pipeline);
        pass.set_bind_group(0, group, &[]);
        if self.has_immediates {
            pass.set_immediates(0, bytemuck::cast_slice(&launch.parameters));
        }
        match launch.workgroups {
            short @ ..=GRID_SIDE => pass.dispatch_workgroups(short, 1, 1),
            long => pass.dispatch_workgroups(FOLD, long.div_ceil(FOLD), 1),
        }
        Ok(())
    }
}

fn begin_pass(
    encoder: &mut wgpu::CommandEncoder,
    clock: Option<&wgpu::QuerySet>,
) -> wgpu::ComputePass<'static> {
    let timestamp_writes = clock.map(|query_set| wgpu::ComputePassTimestampWrites {
        query_set,
        beginning_of_pass_write_index: Some(0),
        end_of_pass_write_index: Some(1),
    });
    let descriptor = wgpu::ComputePassDescriptor { label: Some("wgsparse"), timestamp_writes };
    encoder.begin_compute_pass(&descriptor).forget_lifetime()
}
