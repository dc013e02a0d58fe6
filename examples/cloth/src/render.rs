//! The simulation's place in Bevy's render world.

use std::sync::atomic::Ordering;

use bevy::prelude::*;
use bevy::render::mesh::allocator::{MeshAllocator, MeshAllocatorSettings};
use bevy::render::renderer::{
    RenderContext, RenderDevice, RenderGraph, RenderGraphSystems, RenderQueue,
};
use bevy::render::{RenderApp, RenderStartup};
use wgsparse::{Context, DenseMatrix, Step, wgpu};

use crate::simulation::{Simulation, VERTICES};
use crate::{CLOTH, Progress, check};

/// A position, a normal and texture coordinates.
const VERTEX_BYTES: u64 = 32;

#[derive(Resource)]
struct Cloth {
    gpu: Context,
    simulation: Simulation,
    target: Option<Target>,
    /// How often the mesh has come to lie elsewhere.
    moves: u32,
}

/// Where Bevy keeps the mesh's vertices, and the frame's step, which writes them there.
struct Target {
    place: (wgpu::Buffer, u64),
    vertices: DenseMatrix<f32>,
    frame: Step,
}

pub fn plugin(app: &mut App) {
    let progress = Progress::default();
    let extra_buffer_usages = wgpu::BufferUsages::STORAGE;
    app.insert_resource(progress.clone())
        .sub_app_mut(RenderApp)
        .insert_resource(progress)
        .insert_resource(MeshAllocatorSettings { extra_buffer_usages, ..default() })
        .add_systems(RenderStartup, open)
        .add_systems(RenderGraph, (follow_mesh, record).chain().in_set(RenderGraphSystems::Begin))
        .add_systems(RenderGraph, check_once.in_set(RenderGraphSystems::Finish));
}

/// Compiles everything before the first frame. No mesh has a buffer yet.
fn open(mut commands: Commands, device: Res<RenderDevice>, queue: Res<RenderQueue>) -> Result {
    let device = device.wgpu_device();
    let gpu = Context::from_wgpu(device.clone(), queue.clone().into_inner()).wait()?;
    let simulation = Simulation::new(&gpu, device)?;
    commands.insert_resource(Cloth { gpu, simulation, target: None, moves: 0 });
    Ok(())
}

/// Makes the frame's step when the mesh has a buffer, and again whenever it has another.
fn follow_mesh(mut cloth: ResMut<Cloth>, allocator: Res<MeshAllocator>) -> Result {
    let old = cloth.target.take();
    let Some(slice) = allocator.mesh_vertex_slice(&CLOTH.id()) else { return Ok(()) };
    let place = (wgpu::Buffer::clone(slice.buffer), u64::from(slice.range.start) * VERTEX_BYTES);
    if old.as_ref().is_some_and(|target| target.place == place) {
        cloth.target = old;
        return Ok(());
    }
    let (buffer, offset) = &place;
    info!("the mesh is at byte {offset} of a buffer of {}", buffer.size());
    let mut vertices = cloth.gpu.wrap_buffer(VERTICES, 6, buffer, *offset, VERTEX_BYTES)?;
    // This compiles nothing, since the solve has a copy too.
    let show = vertices.copy_step(&cloth.simulation.vertices).wait()?;
    let frame = cloth.gpu.chain([&show, &cloth.simulation.advance])?;
    cloth.target = Some(Target { place, vertices, frame });
    cloth.moves += u32::from(old.is_some());
    Ok(())
}

/// Two compute passes: the app's shaders, and the step.
fn record(cloth: Res<Cloth>, progress: Res<Progress>, mut context: RenderContext) -> Result {
    let Some(target) = &cloth.target else { return Ok(()) };
    cloth.simulation.record_forces(context.command_encoder());
    target.frame.record(context.command_encoder())?;
    progress.steps.fetch_add(1, Ordering::Relaxed);
    Ok(())
}

/// The only read-back, after one frame's submit.
fn check_once(cloth: Res<Cloth>, progress: Res<Progress>) {
    if let Some(target) = &cloth.target
        && progress.steps.load(Ordering::Relaxed) == check::STEP
    {
        let verdict = check::check(&cloth.simulation, &target.vertices, cloth.moves);
        progress.is_right.get_or_init(|| verdict.inspect_err(|fault| error!("{fault}")).is_ok());
    }
}
