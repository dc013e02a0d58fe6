//! A few frames with no window.

use std::fs::File;
use std::path::Path;

use crate::draw::{Painter, texture};
use crate::mesh::Mesh;
use crate::scene::{SHARED, Scene};
use crate::{Result, SIZE};

pub fn run(mesh: Mesh, path: &Path) -> Result<()> {
    let adapter = wgpu::Instance::default().request_adapter(&Default::default());
    let mut scene = Scene::new(&pollster::block_on(adapter)?, mesh)?;
    let target = texture(&scene.device, SIZE, wgpu::TextureFormat::Rgba8UnormSrgb, 1);
    let painter = Painter::new(&scene.device, SIZE, target.format());
    for time in [0.0, 0.25, 0.5] {
        scene.frame(time, &painter, &target)?;
    }
    scene.check()?;
    save(&scene, &target, path).map_err(|error| format!("{}: {error}", path.display()).into())
}

fn save(scene: &Scene, picture: &wgpu::Texture, path: &Path) -> Result<()> {
    let [width, height] = SIZE;
    let buffer = &scene.device.create_buffer(&wgpu::BufferDescriptor {
        label: None,
        size: (4 * width * height).into(),
        usage: SHARED,
        mapped_at_creation: false,
    });
    let layout =
        wgpu::TexelCopyBufferLayout { bytes_per_row: Some(4 * width), ..Default::default() };
    let mut encoder = scene.device.create_command_encoder(&Default::default());
    let destination = wgpu::TexelCopyBufferInfo { buffer, layout };
    encoder.copy_texture_to_buffer(picture.as_image_copy(), destination, picture.size());
    scene.queue.submit([encoder.finish()]);
    let pixels = scene.gpu.wrap_buffer::<u32>((width * height) as usize, 1, buffer, 0, 4)?;
    let pixels = pixels.download().wait()?;

    let mut png = png::Encoder::new(File::create(path)?, width, height);
    png.set_color(png::ColorType::Rgba);
    let mut writer = png.write_header()?;
    writer.write_image_data(bytemuck::cast_slice(pixels.values()))?;
    Ok(writer.finish()?)
}
