//! The rates at which a sparse matrix goes to a device, and comes back into fresh memory.

use std::time::Duration;

use rayon::prelude::*;
use wgsparse::{Context, Csr, Dense};

use crate::Result;
use crate::devices::{Contender, Devices};
use crate::failure::{Failure, Tally, guarded};
use crate::float::{Float, bytes_of};
use crate::options::{Options, Task, Type};
use crate::random::mix;
use crate::source::Source;
use crate::table::{print_header, print_line, rounded};
use crate::timing::{median_within, milliseconds, timed};

/// The entries in each row of `mebibytes:N`.
const ROW_LENGTH: usize = 32;

pub fn run(
    task: &Task,
    contenders: &[Contender],
    devices: &Devices,
    options: &Options,
) -> Result<()> {
    let mut tally = Tally::default();
    for scalar in &options.types {
        let (name, lines): (_, fn(&_, &_, &_, _, &mut _) -> _) = match scalar {
            Type::F32 => ("f32", print_lines::<f32>),
            Type::F64 => ("f64", print_lines::<f64>),
        };
        println!("\n## transfer, {name}\n");
        let titles =
            ["input", "MB", "contender", "up GB/s", "down GB/s", "cold up ms", "cold down ms"];
        print_header(titles.map(String::from).into());
        for source in task.suites.iter().flat_map(|suite| &suite.sources) {
            if let Err(error) = lines(source, contenders, devices, options.budget(), &mut tally) {
                print_line([source.name(), String::new(), format!("skipped: {error}")]);
            }
        }
    }
    tally.verdict()
}

fn print_lines<T: Float>(
    source: &Source,
    contenders: &[Contender],
    devices: &Devices,
    budget: Duration,
    tally: &mut Tally,
) -> Result<()> {
    let input = source.name();
    let matrix = match input.strip_prefix("mebibytes:") {
        Some(size) => of_size::<T>(size.parse()?)?,
        None => source.load()?,
    };
    let bytes = bytes_of(&matrix) as f64;
    for &contender in contenders {
        let (gpu, _) = devices.context(contender)?;
        gpu.trim();
        let outcome = guarded(|| measure(gpu, &matrix, budget));
        gpu.trim();
        tally.add(&contender.to_string(), &input, &outcome);
        let figures = match outcome {
            Ok(Times { warm, cold }) => {
                let rates = warm.map(|time| bytes / 1e9 / time.as_secs_f64());
                rates.into_iter().chain(cold.map(milliseconds)).map(rounded).collect()
            }
            Err(failure) => vec![format!("{}: {}", failure.status(), failure.reason())],
        };
        print_line(
            [vec![input.clone(), rounded(bytes / 1e6), contender.to_string()], figures].concat(),
        );
    }
    Ok(())
}

/// Those of the upload and of the download.
struct Times {
    warm: [Duration; 2],
    /// With no buffer on the device, and no staging memory.
    cold: [Duration; 2],
}

fn measure<T: Float>(gpu: &Context, matrix: &Csr<T>, budget: Duration) -> Result<Times, Failure> {
    // An upload returns while its last pieces are on their way. A later read-back waits for them.
    let marker = gpu.upload_dense(&Dense::new(1, 1, vec![0u32])?)?;
    let upload = || {
        let resident = gpu.upload(matrix)?;
        marker.download().wait()?;
        Ok(resident)
    };
    let (cold_up, resident) = timed(upload)?;
    let download = || Ok(resident.download().wait()?);
    let (cold_down, found) = timed(download)?;
    let bits = |matrix| bytemuck::cast_slice::<T, u8>(Csr::values(matrix));
    if found.row_offsets() != matrix.row_offsets()
        || found.columns() != matrix.columns()
        || bits(&found) != bits(matrix)
    {
        return Err(Failure::Wrong("the matrix came back changed".into()));
    }
    drop(found);
    let (down, _) = median_within(budget, 5, || Ok(timed(download)?.0))?;
    drop(resident);
    let (up, _) = median_within(budget, 5, || Ok(timed(upload)?.0))?;
    Ok(Times { warm: [up, down], cold: [cold_up, cold_down] })
}

/// A matrix whose arrays take about so many MiB, and in which no stretch repeats another.
fn of_size<T: Float>(mebibytes: u16) -> Result<Csr<T>> {
    const STEP: u32 = 1 << 20;
    let rows = (usize::from(mebibytes) << 20) / (4 + ROW_LENGTH * (4 + size_of::<T>()));
    let nnz = u32::try_from(rows * ROW_LENGTH)?;
    let draw = |entry: u32| mix(entry.into()) as u32 % STEP;
    let column = |entry: u32| entry % ROW_LENGTH as u32 * STEP + draw(entry);
    let columns = (0..nnz).into_par_iter().map(column).collect();
    let values = (0..nnz).into_par_iter().map(|entry| (draw(!entry) as f32).into()).collect();
    let row_offsets = (0..=nnz).step_by(ROW_LENGTH).collect();
    Ok(Csr::new(rows, ROW_LENGTH * STEP as usize, row_offsets, columns, values)?)
}
