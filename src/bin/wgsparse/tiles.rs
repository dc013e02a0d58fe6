//! Cuts a dense result to fit a device: into panels of columns, as its file lists them, and those
//! into a tile for each block of the left operand's rows.

use std::ops::Range;

use wgsparse::{Dense, Scalar};

use crate::allocate::try_with_capacity;
use crate::engine::{Engine, HOST_PANEL_BYTES};
use crate::failure::Result;

/// A device pads each row of a dense matrix to a multiple of this many values.
const PADDING: usize = 4;

/// The bytes of a value on a device.
pub fn cell_bytes<T>() -> u64 {
    size_of::<T>().max(4) as u64
}

/// The columns of each panel of a result of this shape. Those of the right operand, which has
/// `entries`, go with them.
pub fn column_panels<T>(
    engine: &Engine,
    memory: Option<u64>,
    (rows, cols): (usize, usize),
    entries: usize,
) -> impl Iterator<Item = Range<usize>> {
    let columns_in = |bytes: u64, length: usize| {
        let column = length.max(1).next_multiple_of(PADDING) as u64 * cell_bytes::<T>();
        usize::try_from(bytes / column).unwrap_or(usize::MAX)
    };
    let mean_entries = entries / cols.max(1);
    let width = match engine.context() {
        None => columns_in(memory.unwrap_or(HOST_PANEL_BYTES), rows),
        // The other half of a cap is for scratch.
        Some(gpu) => columns_in(gpu.device_info().max_binding_bytes(), rows.max(mean_entries))
            .min(columns_in(memory.unwrap_or(u64::MAX) / 2, rows)),
    };
    let width = (width - width % PADDING).max(1);
    (0..cols).step_by(width).map(move |first| first..cols.min(first.saturating_add(width)))
}

/// What `put` makes of these rows of the left operand. They are halved until the device takes both
/// a block and a column of its tiles.
pub fn row_blocks<T, B>(
    engine: &Engine,
    rows: Range<usize>,
    put: &mut dyn FnMut(Range<usize>) -> Result<B>,
) -> Result<Vec<B>> {
    let binding = engine.context().map_or(u64::MAX, |gpu| gpu.device_info().max_binding_bytes());
    if rows.len() as u64 * cell_bytes::<T>() <= binding {
        match put(rows.clone()) {
            Err(failure) if failure.is_operand_limit() && rows.len() > 1 => {}
            block => return Ok(vec![block?]),
        }
    }
    let middle = rows.start + rows.len() / 2;
    let mut blocks = row_blocks::<T, B>(engine, rows.start..middle, put)?;
    blocks.extend(row_blocks::<T, B>(engine, middle..rows.end, put)?);
    Ok(blocks)
}

/// A panel from its tiles, which lie side by side if they are transposed.
pub fn join<T: Scalar>(
    mut tiles: Vec<Dense<T>>,
    is_transposed: bool,
) -> wgsparse::Result<Dense<T>> {
    if tiles.len() == 1 {
        return Ok(tiles.remove(0));
    }
    let mut cells = try_with_capacity(tiles.iter().map(|tile| tile.values().len()).sum())?;
    if is_transposed {
        for row in 0..tiles[0].rows() {
            cells.extend(tiles.iter().filter_map(|tile| tile.row(row)).flatten());
        }
        Dense::new(tiles[0].rows(), tiles.iter().map(Dense::cols).sum(), cells)
    } else {
        cells.extend(tiles.iter().flat_map(Dense::values));
        Dense::new(tiles.iter().map(Dense::rows).sum(), tiles[0].cols(), cells)
    }
}
