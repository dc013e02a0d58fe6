//! Finds rows of a hypersparse matrix by their numbers, through a hash table. The place where a row
//! is stored is its slot.

use crate::Result;
use crate::backend::{Binding, Item, Kernel, Source, Variant, source};
use crate::matrix::device_csr::DeviceCsr;
use crate::matrix::device_matrix::Rows;
use crate::matrix::roles::{NUMBERS, ROW_NUMBERS};
use crate::primitives::compact::compact;
use crate::primitives::copy::copy;
use crate::primitives::kept::{self, KEPT};
use crate::primitives::{LANES, TEAM, WORKGROUP};
use crate::runtime::{Arguments, Job, Lease, Purpose};

const DIRECTORY: Source = source!("convert/directory").flags(&["BUILD"]);

static BUILD: Kernel = Kernel {
    name: "directory_build",
    parameters: &[&["rows", "hash_bits"]],
    bindings: &[&[NUMBERS, Binding::write("directory", Item::AtomicWord)]],
    constants: &[&[("BUILD", 1)]],
    sources: &[DIRECTORY],
};

static LOOK_UP: Kernel = Kernel {
    name: "directory_look_up",
    parameters: &[&["hash_bits", "length", "has_keys", "first_key", "first_slot"]],
    bindings: &[&[
        NUMBERS,
        Binding::read("directory", Item::Word),
        Binding::read("keys", Item::Word),
        Binding::write("slots", Item::Word),
    ]],
    constants: &[],
    sources: &[WORKGROUP, TEAM, KEPT, DIRECTORY],
};

/// A list of row numbers or of slots: words of a buffer or, with none, `first` and the numbers after it.
#[derive(Clone)]
pub(crate) struct Keys {
    pub buffer: Option<Lease>,
    pub first: u32,
    pub length: u32,
}

/// For each key, its row's slot, or `NONE` if the row is not stored.
pub(crate) type Slots = Keys;

impl Keys {
    pub(crate) fn rows_of(matrix: &Rows) -> Self {
        Self { buffer: matrix.row_numbers().cloned(), first: 0, length: matrix.csr.rows }
    }

    pub(crate) fn columns_of(matrix: &DeviceCsr) -> Self {
        Self {
            buffer: Some(matrix.pattern.clone()),
            first: matrix.first_column(),
            length: matrix.nnz,
        }
    }

    /// Where `matrix` stores these rows.
    pub(crate) fn slots_in(self, job: &mut Job, matrix: &Rows) -> Result<Slots> {
        let Some(numbers) = matrix.row_numbers() else { return Ok(self) };
        let slots = job.scratch_words(self.length)?;
        self.look_up(job, (numbers, matrix.csr.rows), (&slots, 0))?;
        Ok(Self { buffer: Some(slots), first: 0, ..self })
    }

    /// Writes the slots from a place in a buffer on, and returns the bits of those that were found.
    fn look_up(
        &self,
        job: &mut Job,
        (numbers, rows): (&Lease, u32),
        slots: (&Lease, u32),
    ) -> Result<Lease> {
        let words = (2 * u64::from(rows)).max(2).next_power_of_two();
        let directory = job.scratch_words(words)?;
        job.clear_words(&directory, words as u32);
        let found = kept::none(job, self.length, Purpose::Scratch)?;
        let arguments = (Arguments::default().buffer(ROW_NUMBERS.0, numbers).word("rows", rows))
            .buffer("directory", &directory)
            .word("hash_bits", words.ilog2())
            .optional(("keys", "has_keys"), self.buffer.as_ref(), numbers)
            .word("first_key", self.first)
            .word("length", self.length)
            .buffer("slots", slots.0)
            .word("first_slot", slots.1)
            .buffer("kept", &found);
        job.launch_lanes(&Variant::new(&BUILD, LANES), rows, &arguments)?;
        job.launch_lanes(&Variant::new(&LOOK_UP, LANES), self.length, &arguments)?;
        Ok(found)
    }
}

/// The left operand that makes, with the stored rows of `b` alone, what `a` makes with all of `b`.
pub(crate) async fn onto_stored_rows(job: &mut Job, a: &DeviceCsr, b: &Rows) -> Result<DeviceCsr> {
    let Some(numbers) = b.row_numbers() else { return Ok(a.clone()) };
    let pattern = job.allocate(4 * u64::from(a.first_column() + a.nnz), Purpose::Operand)?;
    copy(job, (&a.pattern, 0), (&pattern, 0), a.rows + 1, 0)?;
    let found =
        Keys::columns_of(a).look_up(job, (numbers, b.csr.rows), (&pattern, a.first_column()))?;
    let renumbered = DeviceCsr { pattern, cols: b.csr.rows, ..a.clone() };
    compact(job, &renumbered, &found, Purpose::Operand).await
}

pub(super) fn variants() -> Vec<Variant> {
    vec![Variant::new(&BUILD, LANES), Variant::new(&LOOK_UP, LANES)]
}
