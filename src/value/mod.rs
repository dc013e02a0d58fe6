//! Values and what is done with them: the scalars, expressions and semirings.

pub(crate) mod decimal;
mod dynamic;
mod element;
pub(crate) mod expression;
mod kind;
pub(crate) mod scalar;
pub(crate) mod semiring;
pub(crate) mod wgsl;

pub(crate) use dynamic::Erase;
pub use dynamic::{Value, ValueType};
pub(crate) use element::{Element, Exact};
pub use kind::ScalarKind;
pub(crate) use kind::{Class, Feature, by_kind};
