//! The launches that made some values, kept so that they can make others.
//!
//! Only launches whose variant has a scalar go on a tape. Whoever turns it on must see that values
//! steer no index in them, and that the other buffers which they read never change afterwards.

use super::{Arguments, Lease};
use crate::backend::Variant;

#[derive(Default)]
pub(crate) struct Tape {
    pub is_on: bool,
    pub(super) launches: Vec<Taped>,
}

pub(super) struct Taped {
    pub variant: Variant,
    pub workgroups: u32,
    /// In the order of the variant's bindings.
    pub buffers: Vec<Slot>,
    pub parameters: Arguments,
    pub products: u64,
    pub ends_submit: bool,
}

pub(super) enum Slot {
    /// A buffer that every replay uses as it is, such as a pattern.
    Fixed(Lease),
    /// An index into the values that a replay is given, followed by its scratch.
    Values(usize),
}

impl Tape {
    pub(super) fn note(
        &mut self,
        variant: &Variant,
        workgroups: u32,
        (buffers, arguments): (&[Lease], &Arguments),
        products: u64,
    ) {
        if self.is_on && variant.constant_value("VALUES") != 0 {
            self.launches.push(Taped {
                variant: variant.clone(),
                workgroups,
                buffers: buffers.iter().cloned().map(Slot::Fixed).collect(),
                parameters: arguments.without_buffers(),
                products,
                ends_submit: false,
            });
        }
    }

    pub(super) fn end_submit(&mut self) {
        if let Some(last) = self.launches.last_mut() {
            last.ends_submit = true;
        }
    }
}
