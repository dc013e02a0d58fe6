//! The best k entries of rows that are too long for one workgroup, by a radix selection.
//!
//! Each round counts one digit of the entries' standings over the whole device, and so learns that
//! digit of each row's kth best. Nothing is read back.

use crate::backend::{Binding, Item, Kernel, Source, Variant, source};
use crate::matrix::device_csr::DeviceCsr;
use crate::matrix::roles::{A, ROW_SEARCH};
use crate::primitives::kept::KEPT;
use crate::primitives::{INTEGERS, WORKGROUP};
use crate::runtime::{Arguments, Job};
use crate::value::Class;
use crate::{Result, ScalarKind};

/// The values of a digit. The kernels have a lane for each.
const DIGIT_VALUES: u32 = 256;
/// As `sieve/standing` describes them.
const SELECTION_WORDS: u32 = DIGIT_VALUES + 4;

const STANDING: Source = source!("sieve/standing")
    .needs(&[INTEGERS])
    .parameters(&[&["max_length", "keeps_least", "top_k", "digit"]])
    .bindings(&[&[A.read()[1], Binding::write("selections", Item::AtomicWord)]])
    .constants(&[&[("DIGIT_VALUES", DIGIT_VALUES), ("SELECTION_WORDS", SELECTION_WORDS)]]);
const TILES: Source = source!("sieve/tiles")
    .needs(&[ROW_SEARCH, STANDING])
    .parameters(&[&["tile_entries"]])
    .flags(&["KEEP"]);

static COUNT: Kernel = Kernel {
    name: "sieve_count_digits",
    parameters: &[],
    bindings: &[],
    constants: &[],
    sources: &[TILES],
};

static CHOOSE: Kernel = Kernel {
    name: "sieve_choose_digit",
    parameters: &[],
    bindings: &[],
    constants: &[],
    sources: &[WORKGROUP, STANDING, source!("sieve/choose")],
};

static KEEP: Kernel = Kernel {
    name: "sieve_keep_tiles",
    parameters: &[],
    bindings: &[],
    constants: &[&[("KEEP", 1)]],
    sources: &[KEPT, TILES],
};

/// The kernels that count a digit, choose its value, and keep the entries.
pub(super) fn variants(kind: ScalarKind) -> [Variant; 3] {
    // Flipping the sign puts signed keys in the order of unsigned ones.
    let is_signed = matches!(kind.class(), Class::Float | Class::Signed);
    [&COUNT, &CHOOSE, &KEEP].map(|kernel| {
        Variant::new(kernel, DIGIT_VALUES)
            .scalar(kind)
            .constant("KEY_SIGN", u32::from(is_signed) << 31)
    })
}

/// Sets the bits of the best entries in the long rows of `a`, given the sieve's arguments for it.
pub(super) fn keep_best(job: &mut Job, a: &DeviceCsr, arguments: Arguments) -> Result<()> {
    let spread = job.device.tuning.spread;
    if a.longest_row <= spread.tiled_length() {
        return Ok(());
    }
    let (tiles, rows) = (a.nnz.div_ceil(spread.tile_entries), a.nnz / spread.tiled_length());
    let arguments = (arguments.buffer("selections", &job.zeroed_words(SELECTION_WORDS * rows)?))
        .word("tile_entries", spread.tile_entries);
    let [count, choose, keep] = variants(a.kind);
    // The digits of a value come first, and the four of an entry's place last.
    for digit in (0..a.kind.bytes() as u32).chain(8..12) {
        let arguments = arguments.clone().word("digit", digit);
        job.launch_long(&count, tiles, &arguments, a.nnz.into())?;
        job.launch(&choose, rows, &arguments)?;
    }
    job.launch_long(&keep, tiles, &arguments.word("digit", 0), a.nnz.into())
}
