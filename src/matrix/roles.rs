//! The names under which kernels know matrices, and the sources that read them by those names.
//!
//! Row offsets and columns share one buffer, the pattern, so that three matrices take six of
//! WebGPU's eight bindings.

use crate::backend::{Binding, Item, Source, source};
use crate::primitives::{INTEGERS, TEAM};

/// The names under which kernels know a matrix.
pub(crate) struct Role {
    pub pattern: &'static str,
    /// The parameter that says where the columns start in the pattern.
    pub columns: &'static str,
    pub values: &'static str,
}

pub(crate) const A: Role = Role { pattern: "a_pattern", columns: "a_columns", values: "a_values" };
pub(crate) const B: Role = Role { pattern: "b_pattern", columns: "b_columns", values: "b_values" };
pub(crate) const C: Role = Role { pattern: "c_pattern", columns: "c_columns", values: "c_values" };
pub(crate) const M: Role = Role { pattern: "m_pattern", columns: "m_columns", values: "m_values" };

pub(crate) const LEFT: Source = source!("lib/left")
    .needs(&[INTEGERS])
    .parameters(&[&[A.columns, "a_first_row", "max_length"]])
    .bindings(&[&[A.read()[0]]]);
pub(crate) const RIGHT: Source =
    source!("lib/right").needs(&[INTEGERS]).parameters(&[&[B.columns]]).bindings(&[&[B.read()[0]]]);
/// Finds a row of a sparse or hypersparse B by its number.
pub(crate) const NUMBERED_RIGHT: Source = source!("lib/numbered_right")
    .needs(&[RIGHT])
    .parameters(&[&[B_ROW_NUMBERS.1, "b_rows"]])
    .bindings(&[&[Binding::read(B_ROW_NUMBERS.0, Item::Word)]]);
/// Dots of rows of A and B.
pub(crate) const INTERSECT: Source = source!("lib/intersect", cuda)
    .needs(&[INTEGERS, TEAM])
    .parameters(&[&[A.columns, B.columns]])
    .bindings(&[&A.read(), &B.read()]);
/// The same where a row is dense.
pub(crate) const GATHER_DOT: Source = source!("lib/gather", cuda)
    .needs(&[INTERSECT])
    .parameters(&[&["a_is_dense", "b_is_dense", "a_has_bitmap", "b_has_bitmap"]]);

/// Finds an entry's row in A.
pub(crate) const ROW_SEARCH: Source = source!("lib/row_search")
    .needs(&[INTEGERS])
    .parameters(&[&["rows", "entries"]])
    .bindings(&[&[A.read()[0]]])
    .flags(&["MASK_ROWS"]);
/// The same search in the mask.
pub(crate) const MASK_ROW_SEARCH: Source =
    ROW_SEARCH.bindings(&[&[M.read()[0]]]).constants(&[&[("MASK_ROWS", 1)]]);
/// Finds the number of an entry's row in a sparse or hypersparse A.
pub(crate) const ROW_NUMBER: Source = source!("lib/row_number")
    .needs(&[ROW_SEARCH])
    .parameters(&[&[ROW_NUMBERS.1]])
    .bindings(&[&[NUMBERS]]);
/// Finds the row and the column of a value of A, in any format.
pub(crate) const ENTRY_PLACE: Source = source!("lib/entry_place")
    .needs(&[ROW_NUMBER])
    .parameters(&[&[A.columns, "cols", "has_pattern"]]);

impl Role {
    pub(crate) const fn read(&self) -> [Binding; 2] {
        [Binding::read(self.pattern, Item::Word), Binding::read(self.values, Item::Value)]
    }

    pub(crate) const fn write(&self) -> [Binding; 2] {
        [Binding::write(self.pattern, Item::Word), Binding::write(self.values, Item::Value)]
    }
}

/// The optional buffers of the formats, each with the parameter that says whether it is there.
pub(crate) const ROW_NUMBERS: (&str, &str) = ("row_numbers", "has_row_numbers");
pub(crate) const B_ROW_NUMBERS: (&str, &str) = ("b_row_numbers", "has_b_row_numbers");
pub(crate) const BITMAP: (&str, &str) = ("bitmap", "has_bitmap");
pub(crate) const NUMBERS: Binding = Binding::read(ROW_NUMBERS.0, Item::Word);

/// The names under which kernels know a dense matrix: cell (r, c) is `values[first + r · stride + c]`.
pub(crate) struct DenseRole {
    pub values: &'static str,
    pub first: &'static str,
    pub stride: &'static str,
}

pub(crate) const X: DenseRole =
    DenseRole { values: "x_values", first: "x_first", stride: "x_stride" };
pub(crate) const Y: DenseRole =
    DenseRole { values: "y_values", first: "y_first", stride: "y_stride" };

impl DenseRole {
    pub(crate) const fn parameters(&self) -> [&'static str; 2] {
        [self.first, self.stride]
    }
}
