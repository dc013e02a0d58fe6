//! Whole jobs, from matrices on the host to a result on the host, on any context and of any size.
//!
//! A [`Product`] or a [`GramProduct`] describes one. Preparing it renumbers vast operands, and puts
//! them on the context: whole ([`sparse`]), or in [`blocks`] and [`tiles`] that fit its bindings. The
//! result then comes in [`panels`]. All of this is written on the operations of [`Matrix`](crate::Matrix).

mod blocks;
mod compare;
mod factor;
mod gather;
mod gram;
mod panels;
mod request;
mod sparse;
mod stack;
mod tiles;

pub use compare::Comparison;
pub use factor::Factor;
pub use gram::GramProduct;
pub use panels::{Panel, Prepared, ProductPanels};
pub use request::Product;
pub use stack::PanelStack;
