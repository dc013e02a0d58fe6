//! One module for each thing that a user calls. Its public method checks the arguments once, and then
//! goes to the host or to the device. The device's side is written once for every back end.

pub(crate) mod build;
mod cast;
pub(crate) mod combine;
mod convert;
pub(crate) mod dense;
pub(crate) mod diagonal;
pub(crate) mod dot;
pub(crate) mod gram;
pub(crate) mod live;
mod map;
pub(crate) mod matmul;
pub(crate) mod parts;
pub(crate) mod plan;
pub(crate) mod reduce;
mod rows;
pub(crate) mod scale;
pub(crate) mod select;
pub(crate) mod spmm;
mod top_k;
pub(crate) mod transpose;
pub(crate) mod triangles;
mod upload;

/// The kernels of the operations around a product.
#[cfg(test)]
pub(crate) fn entrywise_variants(kind: crate::ScalarKind) -> Vec<crate::backend::Variant> {
    let op = &crate::Operator::Times.into();
    [
        build::variants(kind, op),
        combine::variants(kind, op),
        diagonal::variants(kind),
        live::variants(kind).into(),
        reduce::variants(kind),
        rows::variants(kind),
        scale::variants(kind, op),
        select::variants(),
        triangles::variants(),
    ]
    .concat()
}
