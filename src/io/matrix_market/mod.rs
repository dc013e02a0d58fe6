//! The Matrix Market exchange format.

mod entries;
mod header;
mod read;
mod write;

pub(super) use header::{Banner, banner};
pub(super) use read::read;
pub(super) use write::append_value;

#[cfg(test)]
mod tests;
