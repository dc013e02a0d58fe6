//! Subdivides an animated mesh with one sparse product a frame, inside the app's own encoder.
//!
//! ```sh
//! cargo run --release --example mesh -- [MESH.obj]
//! cargo run --release --example mesh -- [MESH.obj] --png mesh.png
//! ```
//!
//! `refine` composes the matrix and `scene` applies it. The rest is what any wgpu app has.

mod check;
mod draw;
mod mesh;
mod offscreen;
mod refine;
mod scene;
mod window;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use mesh::Mesh;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

/// In pixels. A row is a multiple of the 256 bytes that a copy from a texture needs.
const SIZE: [u32; 2] = [896, 448];

/// Draws a mesh beside its Loop subdivision.
#[derive(Parser)]
#[command(name = "mesh")]
struct Arguments {
    /// A mesh in OBJ format, in place of the generated one
    obj: Option<PathBuf>,
    /// Write one frame to this file, and open no window
    #[arg(long, value_name = "FILE")]
    png: Option<PathBuf>,
}

fn run(Arguments { obj, png }: Arguments) -> Result<()> {
    let mesh = match obj {
        Some(path) => Mesh::read(&path).map_err(|error| format!("{}: {error}", path.display()))?,
        None => Mesh::generated(),
    };
    match png {
        Some(path) => offscreen::run(mesh, &path),
        None => window::run(mesh),
    }
}

fn main() -> ExitCode {
    let outcome = run(Arguments::parse()).inspect_err(|error| eprintln!("error: {error}"));
    if outcome.is_ok() { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
