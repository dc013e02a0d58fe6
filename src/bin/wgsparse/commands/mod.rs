//! A module for each subcommand.

pub mod check;
pub mod compare;
pub mod convert;
pub mod devices;
pub mod dot;
pub mod gram;
pub mod info;
pub mod multiply;
pub mod spy;
pub mod triangles;
pub mod tuning;
