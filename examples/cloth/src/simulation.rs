//! A sheet of unit masses and springs. A step of backward Euler, linearised, solves
//! (I + h²·K + C)·v' = v + h·f for the new velocities, with K from the springs and C from the contacts.

use bevy::math::Vec3;
use wgsparse::wgpu::{self, util::DeviceExt};
use wgsparse::{Context, Csr, DenseMatrix, LiveTriplets, Monitor, Result, Step, Triplets};

/// The vertices along an edge, and its length in metres.
pub const SIDE: u32 = 40;
pub const WIDTH: f32 = 2.0;
pub const VERTICES: usize = (SIDE * SIDE) as usize;
/// The radius of the ball, which lies on the floor.
pub const BALL: f32 = 0.5;
/// The time step, h.
const STEP: f32 = 1.0 / 60.0;
/// Three for each vertex.
const UNKNOWNS: usize = 3 * VERTICES;
/// The triplets of one contact for each vertex.
const CAPACITY: usize = 9 * VERTICES;

/// How far a spring reaches across and down, and its stiffness: against stretching, shearing and bending.
const SPRINGS: [(i32, i32, f32); 6] =
    [(1, 0, 3e5), (0, 1, 3e5), (1, 1, 1e4), (-1, 1, 1e4), (2, 0, 2e3), (0, 2, 2e3)];

pub struct Simulation {
    /// The position and the normal of each.
    pub vertices: DenseMatrix<f32>,
    /// Assembles what [`Simulation::record_forces`] wrote, solves, and moves the vertices.
    pub advance: Step,
    pub monitor: Monitor,
    pub contacts: LiveTriplets<f32>,
    /// Each with its workgroups.
    shaders: [(wgpu::ComputePipeline, u32); 2],
    buffers: wgpu::BindGroup,
}

impl Simulation {
    pub fn new(gpu: &Context, device: &wgpu::Device) -> Result<Self> {
        let springs = springs();
        let (rows, columns) = cells(&springs);
        let ones = vec![1f32; rows.len()];
        let start: Vec<_> = (0..SIDE * SIDE).map(|vertex| [start(vertex), Vec3::Y]).collect();

        // In the order of forces.wgsl.
        let buffers = [
            storage(device, &start),
            storage(device, &vec![0f32; UNKNOWNS]),
            storage(device, &springs),
            storage(device, &ones),
            storage(device, &vec![Vec3::ZERO; springs.len()]),
            storage(device, &vec![0f32; UNKNOWNS]),
            storage(device, &vec![[0u32; 3]; CAPACITY]),
            storage(device, &[0u32]),
        ];
        let [vertices, velocities, _, stiffness, impulses, momenta, triplets, count] = &buffers;
        let vector =
            |of: &wgpu::Buffer| gpu.wrap_buffer::<f32>(of.size() as usize / 4, 1, of, 0, 4);
        let (mut v, mut b) = (vector(velocities)?, vector(momenta)?);
        let mut x = gpu.wrap_buffer::<f32>(VERTICES, 3, vertices, 0, 24)?;
        let v_by_vertex = gpu.wrap_buffer(VERTICES, 3, velocities, 0, 12)?;
        let i = gpu.wrap_buffer(CAPACITY, 1, triplets, 0, 12)?;
        let j = gpu.wrap_buffer(CAPACITY, 1, triplets, 4, 12)?;
        let values = gpu.wrap_buffer(CAPACITY, 1, triplets, 8, 12)?;
        let mut count = gpu.wrap_buffer(1, 1, count, 0, 4)?;

        let pattern = Triplets::on_host(&rows, &columns, &ones);
        let (plan, mut a) = gpu.assembly_plan(UNKNOWNS, UNKNOWNS, pattern).wait()?;
        let (contacts, take_contacts) =
            gpu.live_triplets(UNKNOWNS, UNKNOWNS, &i, &j, &values, &count).wait()?;
        let solver = a.cg(&b).plus(&contacts).jacobi().tolerance(1e-2).max_iterations(64);
        let (solve, monitor) = solver.step(&mut v).wait()?;
        let ends = gpu.upload(&incidence(&springs)?)?;
        let moved = gpu.evaluate("x + h * v").with("x", &x).with("v", &v_by_vertex);
        let advance = gpu.chain(&[
            plan.refill(&vector(stiffness)?, &mut a).wait()?,
            ends.matmul_dense(&vector(impulses)?).beta(1.0).step(&mut b).wait()?,
            take_contacts,
            solve,
            moved.constant("h", STEP).step(&mut x).wait()?,
            gpu.evaluate("0").step(&mut count).wait()?,
        ])?;

        let vertices = gpu.wrap_buffer(VERTICES, 6, vertices, 0, 24)?;
        let (shaders, buffers) = shaders(device, &buffers, springs.len());
        Ok(Self { vertices, advance, monitor, contacts, shaders, buffers })
    }

    /// Writes the springs' stiffness and impulses, the contacts, and the normals.
    pub fn record_forces(&self, encoder: &mut wgpu::CommandEncoder) {
        let mut pass = encoder.begin_compute_pass(&Default::default());
        pass.set_bind_group(0, &self.buffers, &[]);
        for (pipeline, workgroups) in &self.shaders {
            pass.set_pipeline(pipeline);
            pass.dispatch_workgroups(*workgroups, 1, 1);
        }
    }
}

/// The sheet starts level, above the ball and a little off its centre.
pub fn start(vertex: u32) -> Vec3 {
    let along = |index: u32| WIDTH * (index as f32 / (SIDE - 1) as f32 - 0.5);
    Vec3::new(along(vertex % SIDE) + 0.06, 2.0 * BALL + 0.2, along(vertex / SIDE) - 0.04)
}

/// The two ends of each, and the bits of its length at rest and of its stiffness.
fn springs() -> Vec<[u32; 4]> {
    let from = |one: u32| {
        SPRINGS.into_iter().filter_map(move |(across, down, stiffness)| {
            let shifted = |index: u32, by| index.checked_add_signed(by).filter(|&to| to < SIDE);
            let other = shifted(one / SIDE, down)? * SIDE + shifted(one % SIDE, across)?;
            Some([one, other, start(one).distance(start(other)).to_bits(), stiffness.to_bits()])
        })
    };
    (0..SIDE * SIDE).flat_map(from).collect()
}

/// The rows and the columns of A's triplets: four blocks of 3×3 for each spring, and then the masses.
fn cells(springs: &[[u32; 4]]) -> (Vec<u32>, Vec<u32>) {
    let blocks = springs.iter().flat_map(|&[i, j, ..]| [(i, i), (j, j), (i, j), (j, i)]);
    let cells = blocks.flat_map(|(i, j)| (0..9).map(move |at| (3 * i + at / 3, 3 * j + at % 3)));
    cells.chain((0..UNKNOWNS as u32).map(|unknown| (unknown, unknown))).unzip()
}

/// The matrix that gives a spring's impulse to one end, and the opposite to the other.
fn incidence(springs: &[[u32; 4]]) -> Result<Csr<f32>> {
    let ends = springs.iter().zip(0..).flat_map(|(&[i, j, ..], at)| [(i, at, 1.0), (j, at, -1.0)]);
    let axes = |(end, at, sign): (u32, u32, f32)| {
        (0..3).map(move |axis| (3 * end + axis, 3 * at + axis, sign))
    };
    Csr::from_triplets(UNKNOWNS, 3 * springs.len(), ends.flat_map(axes))
}

fn storage(device: &wgpu::Device, items: &[impl bytemuck::Pod]) -> wgpu::Buffer {
    let (contents, usage) = (bytemuck::cast_slice(items), wgpu::BufferUsages::STORAGE);
    device.create_buffer_init(&wgpu::util::BufferInitDescriptor { label: None, contents, usage })
}

fn shaders(
    device: &wgpu::Device,
    buffers: &[wgpu::Buffer],
    springs: usize,
) -> ([(wgpu::ComputePipeline, u32); 2], wgpu::BindGroup) {
    let (label, visibility) = (Some("cloth"), wgpu::ShaderStages::COMPUTE);
    let ty = wgpu::BufferBindingType::Storage { read_only: false };
    let ty = wgpu::BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None };
    let (slots, entries): (Vec<_>, Vec<_>) = (buffers.iter().zip(0..))
        .map(|(buffer, binding)| {
            let slot = wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None };
            (slot, wgpu::BindGroupEntry { binding, resource: buffer.as_entire_binding() })
        })
        .unzip();
    let layout = &device
        .create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label, entries: &slots });
    let group = wgpu::BindGroupDescriptor { label, layout, entries: &entries };
    let layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
        bind_group_layouts: &[Some(layout)],
        ..Default::default()
    });
    let module = device.create_shader_module(wgpu::include_wgsl!("forces.wgsl"));
    let constants = &[("SIDE", SIDE.into()), ("BALL", BALL.into()), ("H", STEP.into())];
    let shaders = [("each_spring", springs), ("each_vertex", VERTICES)].map(|(name, items)| {
        let pipeline = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label,
            layout: Some(&layout),
            module: &module,
            entry_point: Some(name),
            compilation_options: wgpu::PipelineCompilationOptions {
                constants,
                ..Default::default()
            },
            cache: None,
        });
        (pipeline, items.div_ceil(64) as u32)
    });
    (shaders, device.create_bind_group(&group))
}
