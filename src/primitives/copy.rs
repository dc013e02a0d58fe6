//! Copies words between buffers.

use super::LANES;
use crate::Result;
use crate::backend::{Binding, Item, Kernel, Variant, source};
use crate::runtime::{Arguments, Job, Lease};

const ITEMS: u32 = 4;

static COPY: Kernel = Kernel {
    name: "copy",
    parameters: &[&["first_source", "first_copy", "length", "addend"]],
    bindings: &[&[Binding::read("sources", Item::Word), Binding::write("copies", Item::Word)]],
    constants: &[&[("ITEMS", ITEMS)]],
    sources: &[source!("primitives/copy")],
};

/// Copies `length` words from a place in one buffer to a place in another, adding `addend` to each.
pub(crate) fn copy(
    job: &mut Job,
    from: (&Lease, u32),
    to: (&Lease, u32),
    length: u32,
    addend: u32,
) -> Result<()> {
    let arguments = (Arguments::default().buffer("sources", from.0).buffer("copies", to.0))
        .word("first_source", from.1)
        .word("first_copy", to.1)
        .word("length", length)
        .word("addend", addend);
    job.launch_lanes(&Variant::new(&COPY, LANES), length.div_ceil(ITEMS), &arguments)
}

pub(crate) fn variants() -> Vec<Variant> {
    vec![Variant::new(&COPY, LANES)]
}
