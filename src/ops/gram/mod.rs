//! Gram matrices: K = X·Yᵀ of two sparse matrices, as a dense one.
//!
//! [`request`] is the public call, and [`panels`] cuts a result that is too large. A [`plan`]
//! prepares a [`method`] once for a [`problem`], and then fills any range of K's rows. Every method stores its
//! cells through [`finish`], which applies the kernel function.

mod auto;
mod classic;
mod dense_vector;
mod finish;
mod method;
mod panels;
mod plan;
mod problem;
mod request;

pub use method::GramMethod;
pub use panels::GramPanels;
pub use request::Gram;

#[cfg(test)]
pub(crate) fn variants(
    tuning: &crate::runtime::tuning::Tuning,
    kind: crate::ScalarKind,
) -> Vec<crate::backend::Variant> {
    let mut methods = classic::variants(tuning, kind);
    methods.extend(auto::variants(tuning, kind));
    methods.push(dense_vector::variant());
    [finish::variants(methods, kind), vec![auto::mirror(kind)]].concat()
}
