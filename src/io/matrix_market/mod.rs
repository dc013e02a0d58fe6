//! The Matrix Market exchange format.

mod entries;
mod header;
mod read;

pub(super) use header::{Banner, banner};
pub(super) use read::read;

#[cfg(test)]
mod tests;
