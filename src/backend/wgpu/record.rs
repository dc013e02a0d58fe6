//! Records commands into an encoder, ours or a caller's.

use super::{Compiled, Ledger, Wgpu, Window};
use crate::backend::shader::FOLD;
use crate::backend::{Command, Launch};
use crate::{Error, Result};

/// The longest side of a grid that every device allows.
const GRID_SIDE: u32 = 65_535;

/// The room for one launch's parameters in a uniform buffer: the coarsest alignment of any device.
const PARAMETER_STRIDE: usize = 256;

impl Wgpu {
    /// Records the commands for a caller to submit.
    pub(crate) fn record(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        commands: &[Command],
    ) -> Result<()> {
        self.record_runs(encoder, commands, None, None).map(drop)
    }

    /// Records the commands for [`Wgpu::send`], and gives the number of the ledger's marks among them.
    /// With a `clock`, each launch has a pass of its own, which writes its start and its end there.
    pub(super) fn record_own(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        commands: &[Command],
        clock: Option<&wgpu::QuerySet>,
    ) -> Result<u32> {
        let runs = self.record_runs(encoder, commands, clock, self.ledger.as_ref())?;
        Ok(
            match commands
                .iter()
                .rfind(|command| !matches!(command, Command::Yield | Command::Alongside))
            {
                Some(Command::Launch(_)) => runs,
                _ => runs + self.end_with_pass(encoder),
            },
        )
    }

    /// Gives the number of passes and runs of clears. The parameters are part of the recording, so two
    /// recordings before one submit do not disturb each other.
    fn record_runs(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        commands: &[Command],
        clock: Option<&wgpu::QuerySet>,
        ledger: Option<&Ledger>,
    ) -> Result<u32> {
        let unprepared = launches(commands).filter(|launch| launch.prepared.is_none());
        let uniforms = self.create_uniforms(&unprepared.collect::<Vec<_>>())?;
        let is_clear = |command: &Command| matches!(command, Command::Clear { .. });
        let is_one_run = |one: &Command, next: &Command| match is_clear(one) {
            true => is_clear(next),
            false => !is_clear(next) && clock.is_none(),
        };
        let (mut bound, mut passes, mut clears) = (0, 0, 0);
        for run in commands.chunk_by(is_one_run) {
            if is_clear(&run[0]) {
                clear(encoder, run)?;
                ledger.inspect(|ledger| ledger.mark_transfers(encoder));
                clears += 1;
            } else if launches(run).next().is_some() {
                let mut pass = begin_pass(encoder, clock.map(|clock| (clock, 2 * passes)));
                for (index, command) in run.iter().enumerate() {
                    let Command::Launch(launch) = command else { continue };
                    let mut make = || {
                        bound += 1;
                        self.bind_group(launch, uniforms.as_ref(), bound - 1)
                    };
                    let group = match &launch.prepared {
                        Some(prepared) => prepared.get::<wgpu::BindGroup>()?,
                        None if self.has_immediates => &self.groups.get_or_make(launch, make)?,
                        None => &make()?,
                    };
                    let is_overlapped =
                        matches!(run[index + 1..], [Command::Alongside, Command::Launch(_), ..]);
                    self.dispatch(&mut pass, launch, group, is_overlapped)?;
                }
                ledger.inspect(|ledger| ledger.mark_pass(&mut pass));
                passes += 1;
            }
        }
        Ok(passes + clears)
    }

    /// Adds a pass with nothing but the ledger's mark, and gives the number of marks.
    pub(super) fn end_with_pass(&self, encoder: &mut wgpu::CommandEncoder) -> u32 {
        let Some(ledger) = &self.ledger else { return 0 };
        ledger.mark_pass(&mut begin_pass(encoder, None));
        1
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
        self.queue_write(&buffer, 0, bytemuck::cast_slice(&words));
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
        is_overlapped: bool,
    ) -> Result<()> {
        pass.set_pipeline(&launch.pipeline.get::<Compiled>()?.pipeline);
        pass.set_bind_group(0, group, &[]);
        if self.has_immediates {
            pass.set_immediates(0, bytemuck::cast_slice(&launch.parameters));
        }
        let depth = if is_overlapped { self.overlapped_depth } else { 1 };
        match launch.workgroups {
            short @ ..=GRID_SIDE => pass.dispatch_workgroups(short, 1, depth),
            long => pass.dispatch_workgroups(FOLD, long.div_ceil(FOLD), depth),
        }
        Ok(())
    }
}

pub(super) fn launches(commands: &[Command]) -> impl Iterator<Item = &Launch> {
    commands.iter().filter_map(|command| match command {
        Command::Launch(launch) => Some(launch),
        _ => None,
    })
}

fn clear(encoder: &mut wgpu::CommandEncoder, commands: &[Command]) -> Result<()> {
    for command in commands {
        if let Command::Clear { buffer, bytes } = command {
            let window = buffer.get::<Window>()?;
            encoder.clear_buffer(&window.buffer, window.bytes.start, Some(*bytes));
        }
    }
    Ok(())
}

/// With a clock, the pass writes its start at that place, and its end at the next.
fn begin_pass<'a>(
    encoder: &'a mut wgpu::CommandEncoder,
    clock: Option<(&wgpu::QuerySet, u32)>,
) -> wgpu::ComputePass<'a> {
    let timestamp_writes = clock.map(|(query_set, place)| wgpu::ComputePassTimestampWrites {
        query_set,
        beginning_of_pass_write_index: Some(place),
        end_of_pass_write_index: Some(place + 1),
    });
    let descriptor = wgpu::ComputePassDescriptor { label: Some("wgsparse"), timestamp_writes };
    encoder.begin_compute_pass(&descriptor)
}
