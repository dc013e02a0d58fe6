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
    /// If there are any, it is only for the operations of these names.
    only: &'static [&'static str],
}

impl Input {
    /// `draws` gives the columns that a row draws, from a random number and the matrix's width.
    fn new(name: &'static str, sizes: [u32; 4], draws: fn(u32, u32) -> u32) -> Self {
        let chance = |seed: u64, row: u32| noise(seed << 32 | u64::from(row)) as u32;
        let sparse =
            |seed, rows, cols| random(seed, rows, cols, |row| draws(chance(seed, row), cols));
        let dense = |rows, cols| matrix(rows, cols, |_| 0..cols);
        let operands = Operands::of(sizes, sparse, sparse, dense);
        Self { name, operands, formats: &[Format::Sparse], only: &[] }
    }

    fn only(self, only: &'static [&'static str]) -> Self {
        Self { only, ..self }
    }

    pub(super) fn is_for(&self, operation: &str) -> bool {
        self.only.is_empty() || self.only.contains(&operation)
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

/// Those that the operations take.
pub(super) fn for_operations(is_quick: bool) -> Vec<Input> {
    let small = |name| Input::new(name, [24, 30, 24, 2], |chance, _| 9 - chance % 8);
    let mut inputs = vec![small("small matrices")];
    if !is_quick {
        let formats = &[Format::Hypersparse, Format::Bitmap, Format::Bitmap];
        inputs.extend([
            Input { formats, ..small("hypersparse and bitmap matrices") },
            Input::new("many short rows", [300, 200, 300, 1], |chance, _| chance % 13),
            Input::new("many dense rows", [260, 40, 1100, 3], |_, cols| cols / 10),
            Input::new("few dense rows", [6, 40, 3000, 8], |_, cols| cols / 3),
            Input::new("skewed rows", [96, 4000, 96, 33], |chance, cols| cols >> (chance % 14)),
            Input::new("long rows", [4, 50_000, 5, 4], |chance, cols| cols / (1 + chance % 4)),
            Input::new("rows that are spread", [2, 170_000, 2, 1], |_, cols| 2 * cols).only(&[
                "mask by dots",
                "mask on a dense operand",
                "gram of RBFs",
                "gram by team-search",
            ]),
            Input::new("long and short rows", [4, 40_000, 4, 1], |chance, cols| {
                cols >> (chance % 2 * 7)
            })
            .only(&["gram", "gram of cosines"]),
            Input::new("long rows of the result", [2, 2, 90_000, 1], |_, cols| 2 * cols)
                .only(&["top_k"]),
        ]);
    }
    inputs
}

/// Pairs whose products reach each bin of the device's stock table.
pub(super) fn for_products(device: &DeviceInfo, is_quick: bool) -> Vec<Case> {
    if is_quick { catalogue::core() } else { catalogue::stock(&Tuned::for_device(device)) }
}
