//! The operations, each written once for every back end.

pub(crate) mod bands;
pub(crate) mod cast;
pub(crate) mod compact;
pub(crate) mod convert;
pub(crate) mod dot;
pub(crate) mod formula;
pub(crate) mod gram;
pub(crate) mod masked;
pub(crate) mod matmul;
pub(crate) mod origins;
pub(crate) mod parts;
pub(crate) mod plan;
pub(crate) mod sieve;
pub(crate) mod spmm;
pub(crate) mod stack;
pub(crate) mod steps;
pub(crate) mod transpose;
