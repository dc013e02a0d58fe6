//! The names under which kernels know matrices, and the sources that read them by those names.
//!
//! Row offsets and columns share one buffer, the pattern, so that three matrices take six of
//! WebGPU's eight bindings.

use crate::backend::{Binding, Item, Source, source};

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

pub(crate) const LEFT: Source = source!("lib/left");
pub(crate) const LEFT_PARAMETERS: &[&str] = &[A.columns, "a_first_row", "max_length"];
pub(crate) const RIGHT: Source = source!("lib/right");
/// Dots of rows of A and B. It goes after `INTEGERS`, `WORKGROUP` and `TEAM`.
pub(crate) const INTERSECT: Source = source!("lib/intersect", cuda);

/// Finds an entry's row in A or, under the constant `MASK_ROWS`, in the mask.
pub(crate) const ROW_SEARCH: Source = source!("lib/row_search");
/// Finds the number of an entry's row in a sparse or hypersparse A. It goes after `ROW_SEARCH`.
pub(crate) const ROW_NUMBER: Source = source!("lib/row_number");
pub(crate) const SEARCH_PARAMETERS: &[&str] = &["rows", "entries"];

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
