//! Reads a matrix file, and says how long that took.
//!
//! ```sh
//! cargo run --release --example read -- FILE
//! ```

use std::time::Instant;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let path = std::env::args_os().nth(1).ok_or("usage: read FILE")?;
    let start = Instant::now();
    let a = wgsparse::io::read::<f64>(path)?;
    let seconds = start.elapsed().as_secs_f64();
    println!("{seconds:.3} s for {}×{} with {} entries", a.rows(), a.cols(), a.nnz());
    Ok(())
}
