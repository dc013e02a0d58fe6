//! The operands of a method, as its kernels take them.

use std::ops::Range;

use crate::Semiring;
use crate::backend::{Binding, Item, Variant};
use crate::matrix::device_csr::DeviceCsr;
use crate::matrix::roles::{A, B};
use crate::runtime::Arguments;
use crate::runtime::tuning::Tuned;

/// Each row's count of entries, zero at first. A part writes only those of its own rows.
pub(super) const ROW_ENTRIES: &[Binding] = &[Binding::write("row_entries", Item::AtomicWord)];

/// Some rows of A, times B, which make some rows of C.
#[derive(Clone)]
pub(super) struct Part {
    pub a: DeviceCsr,
    pub rows: Range<u32>,
    pub b: DeviceCsr,
    pub semiring: Semiring,
    /// The row of C that the first of `rows` makes.
    pub c_first_row: u32,
    /// Longer rows of A belong to another part.
    pub max_length: u32,
}

impl Part {
    pub(super) fn new(a: DeviceCsr, rows: Range<u32>, b: DeviceCsr, semiring: Semiring) -> Self {
        Self { a, rows, b, semiring, c_first_row: 0, max_length: u32::MAX }
    }

    pub(super) fn row_count(&self) -> u32 {
        self.rows.end - self.rows.start
    }

    /// No row has more products.
    pub(super) fn most_products(&self) -> u64 {
        u64::from(self.a.longest_row) * u64::from(self.b.longest_row)
    }

    /// The products of a row, if rows of A select long and short rows of B alike.
    pub(super) fn typical_products(&self) -> f64 {
        self.a.mean_length() * self.b.mean_length()
    }

    /// Whether the rows of B are of similar length, as in a mesh, where products repeat.
    pub(super) fn has_regular_b(&self, tuning: &Tuned) -> bool {
        f64::from(self.b.longest_row) <= tuning.binning.regular_spread * self.b.mean_length()
    }

    /// Whether its rows of A have the pattern of B.
    pub(super) fn is_square(&self) -> bool {
        self.a.pattern.is_same(&self.b.pattern) && self.rows == (0..self.b.rows)
    }

    /// The same rows, in parts of at most `rows`.
    pub(super) fn blocks(&self, rows: u32) -> impl Iterator<Item = Self> {
        self.rows.clone().step_by(rows as usize).map(move |start| Self {
            rows: start..self.rows.end.min(start.saturating_add(rows)),
            c_first_row: self.c_first_row + (start - self.rows.start),
            ..self.clone()
        })
    }

    pub(super) fn arguments(&self) -> Arguments {
        (self.b.bind(&B, self.a.bind(&A, Arguments::default())))
            .word("rows", self.row_count())
            .word("cols", self.b.cols)
            .word("a_first_row", self.rows.start)
            .word("c_first_row", self.c_first_row)
            .word("max_length", self.max_length)
    }

    /// The variant, with this part's scalar and semiring.
    pub(super) fn with_values(&self, variant: Variant) -> Variant {
        variant.scalar(self.a.kind).semiring(&self.semiring)
    }
}
