//! The operands of the checks, which between them reach the kernels of the stock tuning tables.

use super::catalogue::{self, Case, matrix, noise, random};
use super::operands::{Operands, Untyped, upload};
use crate::runtime::tuning::Tuned;
use crate::{Context, Csr, DeviceInfo, Format, Result, ScalarKind, Value};

pub(super) struct Input {
    pub name: &'static str,
    operands: Operands<Csr<f64>, Csr<f64>>,
    /// The sparse operands take these in turn.
    formats: &'static [Format],
}

impl Input {
    /// `draws` gives the columns that a row draws, from its number and the matrix's width.
    fn new(name: &'static str, sizes: [u32; 4], draws: fn(u32, u32) -> u32) -> Self {
        let sparse = |seed, rows, cols| random(seed, rows, cols, |row| draws(row, cols));
        let dense = |rows, cols| matrix(rows, cols, |_| 0..cols);
        let operands = Operands::of(sizes, sparse, sparse, dense);
        Self { name, operands, formats: &[Format::Sparse] }
    }

    pub(super) fn upload(&self, context: &Context, kind: ScalarKind) -> Result<Untyped> {
        self.operands.convert(
            |number, matrix| {
                let format = self.formats[number as usize % self.formats.len()];
                upload(context, matrix, kind)?.to_format(format).wait()
            },
            |cells| upload(context, cells, kind)?.to_dense(Value::U32(0).cast(kind)).wait(),
        )
    }
}

/// Those that every operation takes.
pub(super) fn for_operations(is_quick: bool) -> Vec<Input> {
    let small = |name| Input::new(name, [24, 30, 24, 2], |row, _| 9 - row % 8);
    let mut inputs = vec![small("small matrices")];
    if !is_quick {
        let formats = &[Format::Hypersparse, Format::Bitmap, Format::Bitmap];
        inputs.extend([
            Input { formats, ..small("hypersparse and bitmap matrices") },
            Input::new("many short rows", [300, 200, 300, 1], |row, _| 12 - row % 13),
            Input::new("skewed rows", [96, 4000, 96, 33], skewed),
            Input::new("long rows", [4, 50_000, 5, 4], |row, cols| {
                [cols, 3, cols / 3][row as usize % 3]
            }),
        ]);
    }
    inputs
}

/// From none to about half of the columns, with every power of two between as likely as the next.
fn skewed(row: u32, cols: u32) -> u32 {
    cols >> (noise(row.into()) % 14)
}

/// Pairs whose products reach each bin of the device's stock table.
pub(super) fn for_products(device: &DeviceInfo, is_quick: bool) -> Vec<Case> {
    if is_quick { catalogue::core() } else { catalogue::stock(&Tuned::for_device(device)) }
}
