//! Every operation on WebGPU against the host reference, for `scripts/check_in_chromium.py`.
//!
//! Values are small whole numbers, so that results are equal in any order of summing.

mod assembly;
mod dense;
mod embedding;
mod plans;
mod products;
mod solving;
mod steps;
mod verify;

use std::cell::OnceCell;

use verify::Outcome;
use wasm_bindgen::prelude::*;
use wgsparse::Context;

thread_local! {
    /// The checks share a context, and so its compiled shaders.
    static GPU: OnceCell<Context> = const { OnceCell::new() };
}

async fn context() -> wgsparse::Result<Context> {
    if let Some(gpu) = GPU.with(|gpu| gpu.get().cloned()) {
        return Ok(gpu);
    }
    let opened = Context::builder().portable(true).open().await?;
    Ok(GPU.with(|gpu| gpu.get_or_init(|| opened).clone()))
}

/// A check that is not listed here is dead code, which fails the build.
macro_rules! checks {
    ($($module:ident::$name:ident,)*) => {
        /// The names that `check` takes.
        #[wasm_bindgen]
        pub fn check_names() -> Vec<String> {
            vec![$(stringify!($name).into()),*]
        }

        async fn run(gpu: &Context, name: &str) -> Outcome {
            match name {
                $(stringify!($name) => $module::$name(gpu).await,)*
                _ => Err(format!("there is no check {name}").into()),
            }
        }
    };
}

checks! {
    products::each_method,
    products::panels,
    products::transposes,
    products::formats,
    products::semirings,
    products::masks,
    products::sampled_products,
    products::pruning,
    products::triangles,
    dense::dots,
    dense::gram_matrices,
    dense::dense_products,
    steps::builds,
    steps::entrywise_steps,
    steps::combinations,
    steps::reductions,
    solving::formulas,
    solving::conjugate_gradients,
    plans::refills,
    assembly::changing_triplets,
    embedding::recording,
    embedding::large_transfers,
    embedding::lost_device,
}

/// Runs a check, and gives the number of comparisons that it made.
#[wasm_bindgen]
pub async fn check(name: String) -> Result<u32, String> {
    let gpu = context().await.map_err(|error| error.to_string())?;
    verify::COMPARISONS.set(0);
    run(&gpu, &name).await.map_err(|error| error.to_string())?;
    Ok(verify::COMPARISONS.get())
}
