//! Compiles the page to WebAssembly and puts it, ready to serve, in `target/page`. Arguments go to
//! `cargo build`.

use std::error::Error;
use std::path::Path;
use std::process::Command;

use wasm_bindgen_cli_support::Bindgen;

const TARGET: &str = "wasm32-unknown-unknown";

fn main() -> Result<(), Box<dyn Error>> {
    // This program is TARGET_FOLDER/PROFILE/examples/build-page, and the page gets the same profile.
    let program = std::env::current_exe()?;
    let folder = program.ancestors().nth(3).ok_or("no target folder")?;
    let profile = program.ancestors().nth(2).and_then(Path::file_name).ok_or("no profile")?;
    let status = Command::new(env!("CARGO"))
        .current_dir(env!("CARGO_MANIFEST_DIR"))
        .args(["build", "--lib", "--target", TARGET, "--profile"])
        .arg(if profile == "debug" { "dev".as_ref() } else { profile })
        .arg("--target-dir")
        .arg(folder)
        .args(std::env::args_os().skip(1))
        .status()?;
    if !status.success() {
        std::process::exit(1);
    }

    let (module, page) = (folder.join(TARGET).join(profile).join("page.wasm"), folder.join("page"));
    Bindgen::new().input_path(module).web(true)?.omit_default_module_path(false).generate(&page)?;
    std::fs::write(page.join("index.html"), include_str!("index.html"))?;
    println!("{}", page.display());
    Ok(())
}
