//! The app's own device and vertex buffers, and the step that turns one buffer into the other.

use pollster::block_on;
use wgpu::BufferUsages;
use wgpu::util::{BufferInitDescriptor, DeviceExt};
use wgsparse::{Context, Step};

use crate::draw::{Model, Painter};
use crate::mesh::{Mesh, Triangle, Vertex};
use crate::refine::{Refinement, refine};
use crate::{Result, check};

/// wgsparse needs only `STORAGE`, and the app writes the buffer by copies.
pub const SHARED: BufferUsages = BufferUsages::STORAGE.union(BufferUsages::COPY_DST);

const STRIDE: u64 = size_of::<Vertex>() as u64;
const COLOUR: u64 = 0;
const POSITION: u64 = 12;

pub struct Scene {
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    pub gpu: Context,
    mesh: Mesh,
    refinement: Refinement,
    /// The control mesh and the fine one.
    models: [Model; 2],
    /// Computes the fine positions.
    step: Step,
    time: f32,
}

impl Scene {
    pub fn new(adapter: &wgpu::Adapter, mesh: Mesh) -> Result<Self> {
        let (device, queue) = block_on(adapter.request_device(&wgpu::DeviceDescriptor {
            required_features: Context::recommended_features(adapter),
            required_limits: Context::recommended_limits(adapter),
            ..Default::default()
        }))?;
        let gpu = Context::from_wgpu(device.clone(), queue.clone()).wait()?;
        let refinement = refine(&gpu, &mesh)?;
        let matrix = &refinement.matrix;
        let control = model(&device, &mesh.pose(0.0), &mesh.triangles);
        let fine = model(&device, &vec![Vertex::default(); matrix.rows()], &refinement.triangles);

        let attribute_step = |offset| {
            let x = gpu.wrap_buffer(matrix.cols(), 3, &control.vertices, offset, STRIDE)?;
            let mut y = gpu.wrap_buffer(matrix.rows(), 3, &fine.vertices, offset, STRIDE)?;
            matrix.matmul_dense(&x).step(&mut y).wait()
        };
        // The colours never change.
        gpu.run([&attribute_step(COLOUR)?]).wait()?;
        let step = attribute_step(POSITION)?;
        Ok(Self { device, queue, gpu, mesh, refinement, models: [control, fine], step, time: 0.0 })
    }

    /// Poses the control mesh, refines it and draws both, in one submit.
    pub fn frame(&mut self, time: f32, painter: &Painter, target: &wgpu::Texture) -> Result<()> {
        self.time = time;
        let pose = self.mesh.pose(time);
        self.queue.write_buffer(&self.models[0].vertices, 0, bytemuck::cast_slice(&pose));
        let mut encoder = self.device.create_command_encoder(&Default::default());
        self.step.record(&mut encoder)?;
        painter.draw(&mut encoder, target, &self.models);
        self.queue.submit([encoder.finish()]);
        Ok(())
    }

    /// Compares the last frame's vertex buffer with a subdivision on the host.
    pub fn check(&self) -> Result<()> {
        let Refinement { matrix, triangles, levels } = &self.refinement;
        let fine = self.gpu.wrap_buffer(matrix.rows(), 6, &self.models[1].vertices, 0, STRIDE)?;
        let fine: Vec<f32> = fine.download().wait()?.into_values();
        let found =
            triangles.iter().flatten().flat_map(|&corner| &fine[6 * corner as usize..][..6]);
        let wanted = check::corners(self.mesh.pose(self.time), &self.mesh.triangles, *levels);
        let errors =
            found.zip(wanted.iter().flatten()).map(|(found, wanted)| (found - wanted).abs());
        let error = errors.max_by(f32::total_cmp).unwrap_or(f32::NAN);
        println!(
            "{} control vertices become {} in {levels} levels, by a matrix of {} entries",
            matrix.cols(),
            matrix.rows(),
            matrix.nnz()
        );
        println!("the greatest difference from the host's subdivision is {error:.1e}");
        if error < 1e-4 { Ok(()) } else { Err("the vertices are wrong".into()) }
    }
}

fn model(device: &wgpu::Device, vertices: &[Vertex], triangles: &[Triangle]) -> Model {
    let buffer = |contents: &[u8], usage| {
        device.create_buffer_init(&BufferInitDescriptor { label: None, contents, usage })
    };
    Model {
        vertices: buffer(bytemuck::cast_slice(vertices), SHARED | BufferUsages::VERTEX),
        indices: buffer(bytemuck::cast_slice(triangles), BufferUsages::INDEX),
    }
}
