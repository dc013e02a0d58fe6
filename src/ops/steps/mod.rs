//! The steps around a product. docs/operations.md lists them.

mod build;
mod combine;
mod map;
pub(crate) mod reduce;
mod scale;
mod select;
mod triangles;
mod triplets;

pub use triangles::Triangles;
pub use triplets::Triplets;

#[cfg(test)]
pub(crate) fn variants(kind: crate::ScalarKind) -> Vec<crate::backend::Variant> {
    let op = &crate::Operator::Times.into();
    [
        build::variants(kind, op),
        combine::variants(kind, op),
        reduce::variants(kind),
        scale::variants(kind, op),
        select::variants(),
        triangles::variants(),
    ]
    .concat()
}
