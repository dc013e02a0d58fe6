//! The walk over the products of a row, which adds them in a fixed order.

use super::{INTEGERS, WORKGROUP};
use crate::backend::{Kernel, Source, Variant, source};
use crate::matrix::roles::{B, RIGHT};
use crate::runtime::tuning::Table;

pub(crate) const WALK: Source = source!("lib/walk")
    .needs(&[INTEGERS, WORKGROUP, RIGHT])
    .bindings(&[&B.read()])
    .flags(&["SHARED", "FEW_PRODUCTS"]);
/// It adds to sums that differ between kernels, so its user sets what it needs: [`WALK`], and the
/// source that defines `load_sum` and `store_sum`.
pub(crate) const ADD_BATCH: Source = source!("lib/add_batch");

/// A kernel that walks the products.
pub(crate) fn walking(kernel: &'static Kernel, shape: Table) -> Variant {
    (Variant::new(kernel, shape.lanes).constant("ITEMS", shape.items))
        .constant("TABLE", shape.slots)
        .constant("PAGE_WORDS", shape.page_words())
}
