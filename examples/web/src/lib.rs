//! A page that multiplies a matrix on WebGPU, and draws its pattern and the product's.

#![cfg(target_arch = "wasm32")]

#[cfg(feature = "checks")]
mod checks;
mod document;
mod pattern;

use document::{State, now, say};
use pattern::Pattern;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::{JsFuture, spawn_local};
use web_sys::js_sys::{self, Uint8Array};
use wgsparse::{Context, Csr, Error, io};

const FIRST_MATRIX: &str = "gen:grid27:7";

#[wasm_bindgen(start)]
fn start() {
    std::panic::set_hook(Box::new(|panic| {
        say(State::Failed, &format!("The page has stopped, and must be reloaded: {panic}"));
    }));
    let mut files = document::chosen_files();
    spawn_local(async move {
        let gpu = match Context::open().await {
            Ok(gpu) => gpu,
            Err(error) => return say(State::Failed, &format!("WebGPU cannot be used: {error}.")),
        };
        show(&gpu, FIRST_MATRIX, async { io::generate(FIRST_MATRIX) }).await;
        while let Ok(file) = files.recv().await {
            show(&gpu, &file.name(), read(&file)).await;
        }
    });
}

async fn read(file: &web_sys::File) -> Result<Csr<f32>, Error> {
    let bytes = JsFuture::from(file.array_buffer()).await.map_err(|error| {
        std::io::Error::other(String::from(js_sys::Error::from(error).message()))
    })?;
    io::read_from(Uint8Array::new(&bytes).to_vec().as_slice())
}

async fn show(gpu: &Context, name: &str, matrix: impl Future<Output = Result<Csr<f32>, Error>>) {
    say(State::Busy, &format!("{name}: working…"));
    let matrix = match matrix.await {
        Ok(matrix) => matrix,
        Err(error) => return say(State::Failed, &format!("{name} cannot be read: {error}")),
    };
    match multiply(gpu, &matrix).await {
        Ok(summary) => say(State::Done, &format!("{name}\n{summary}")),
        Err(error) => say(State::Failed, &format!("{name} cannot be multiplied: {error}")),
    }
    gpu.trim();
}

/// Draws both patterns, and describes the work. The product comes in row panels, so it may be
/// larger than the device's or the page's memory.
async fn multiply(gpu: &Context, host: &Csr<f32>) -> Result<String, Error> {
    let a = gpu.upload(host)?;
    let (title, right) =
        if a.rows() == a.cols() { ("A·A", (&a).into()) } else { ("A·Aᵀ", a.t()) };

    let mut pattern = Pattern::new(a.rows(), a.cols());
    pattern.append(host);
    pattern.draw("operand", "A");

    let mut panels = a.matmul(right).panels().await?;
    let mut pattern = Pattern::new(panels.rows(), panels.cols());
    while let Some(panel) = panels.next_panel().await? {
        pattern.append(&panel.download().await?);
    }
    pattern.draw("product", title);

    // That run compiled the shaders and downloaded its result, so the time comes from another.
    let start = now();
    panels = a.matmul(right).panels().await?;
    while panels.next_panel().await?.is_some() {}
    let milliseconds = now() - start;

    let products = document::counted(
        panels.report().products().unwrap_or(0),
        "multiplication",
        "multiplications",
    );
    let device = if gpu.device_info().is_software() { "a software adapter" } else { "the GPU" };
    Ok(format!("{title} took {milliseconds:.1} ms on {device}, for {products}."))
}
