//! Cloth that falls over a ball, by backward Euler, with each frame's solve in Bevy's own encoder.
//!
//! `cargo run --example cloth [PICTURE.png]`: after two seconds of its time it checks the cloth. Given a
//! file, it then saves a picture there and ends, with the status 1 if the check failed.

mod check;
mod render;
mod simulation;

use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Arc, OnceLock};

use bevy::asset::{RenderAssetUsages, uuid_handle};
use bevy::prelude::*;
use bevy::render::render_resource::{Extent3d, TextureDimension, TextureFormat};
use bevy::render::view::Tonemapping;
use bevy::render::view::screenshot::{Screenshot, ScreenshotCaptured, save_to_disk};

use simulation::{BALL, SIDE, WIDTH};

const CLOTH: Handle<Mesh> = uuid_handle!("6f1d1c52-8a0e-4b57-9d3c-27c41be0a9f4");

/// What the render world tells the main one.
#[derive(Resource, Clone, Default)]
struct Progress {
    steps: Arc<AtomicU32>,
    is_right: Arc<OnceLock<bool>>,
}

fn main() -> AppExit {
    let window = Window { title: "cloth".into(), resolution: (640, 400).into(), ..default() };
    let plugins = DefaultPlugins.set(WindowPlugin { primary_window: Some(window), ..default() });
    let is_falling = |progress: Res<Progress>| progress.steps.load(Ordering::Relaxed) > 5;
    let is_checked = |progress: Res<Progress>| progress.is_right.get().is_some();
    App::new()
        .add_plugins((plugins.set(ImagePlugin::default_nearest()), render::plugin))
        .add_systems(Startup, set_scene)
        .add_systems(Update, load_large_mesh.run_if(is_falling.and_then(run_once)))
        .add_systems(Update, take_picture.run_if(is_checked.and_then(run_once)))
        .run()
}

fn set_scene(
    mut commands: Commands,
    mut meshes: ResMut<Assets<Mesh>>,
    mut images: ResMut<Assets<Image>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
) -> Result {
    let sheet = Plane3d::default().mesh().size(WIDTH, WIDTH).subdivisions(SIDE - 2);
    meshes.insert(&CLOTH, sheet.build())?;
    let fabric = StandardMaterial {
        base_color_texture: Some(images.add(gingham())),
        perceptual_roughness: 0.9,
        double_sided: true,
        cull_mode: None,
        ..default()
    };
    // Bevy knows only the flat sheet's bounds.
    let unculled = bevy::camera::visibility::NoFrustumCulling;
    commands.spawn((Mesh3d(CLOTH), MeshMaterial3d(materials.add(fabric)), unculled));

    let mut paint = |red, green, blue| MeshMaterial3d(materials.add(Color::srgb(red, green, blue)));
    let ball = Mesh3d(meshes.add(Sphere::new(BALL)));
    commands.spawn((ball, paint(0.2, 0.45, 0.8), Transform::from_xyz(0.0, BALL, 0.0)));
    let floor = Mesh3d(meshes.add(Plane3d::default().mesh().size(400.0, 400.0)));
    commands.spawn((floor, paint(0.7, 0.72, 0.75)));

    let from = |x, y, z| Transform::from_xyz(x, y, z).looking_at(Vec3::Y * 0.33, Vec3::Y);
    let sun = DirectionalLight { illuminance: 3000.0, shadow_maps_enabled: true, ..default() };
    commands.spawn((sun, from(-1.0, 4.0, 3.0)));
    commands.insert_resource(GlobalAmbientLight { brightness: 400.0, ..default() });
    commands.spawn((Camera3d::default(), Tonemapping::Linear, from(0.55, 1.3, 2.2)));
    Ok(())
}

fn gingham() -> Image {
    const STRIPES: u32 = 19;
    let shades = [[240, 235, 225, 255], [220, 130, 120, 255], [180, 40, 45, 255]];
    let shade = |cell: u32| shades[(cell / STRIPES % 2 + cell % STRIPES % 2) as usize];
    Image::new(
        Extent3d { width: STRIPES, height: STRIPES, depth_or_array_layers: 1 },
        TextureDimension::D2,
        (0..STRIPES * STRIPES).flat_map(shade).collect(),
        TextureFormat::Rgba8UnormSrgb,
        RenderAssetUsages::default(),
    )
}

/// As a game does when it loads more of its world. Bevy then moves the cloth to a larger buffer.
fn load_large_mesh(mut commands: Commands, mut meshes: ResMut<Assets<Mesh>>) {
    let terrain = Plane3d::default().mesh().subdivisions(200);
    commands.spawn((Mesh3d(meshes.add(terrain)), Visibility::Hidden));
}

fn take_picture(mut commands: Commands, progress: Res<Progress>) {
    let Some(path) = std::env::args_os().nth(1) else { return };
    let status = AppExit::from_code((progress.is_right.get() != Some(&true)).into());
    let end = move |_: On<ScreenshotCaptured>, mut exit: MessageWriter<AppExit>| {
        exit.write(status.clone());
    };
    commands.spawn(Screenshot::primary_window()).observe(save_to_disk(path)).observe(end);
}
