//! Gram matrices: K = X·Yᵀ of two sparse matrices, as a dense one.
//!
//! [`request`] is the public call, and [`panels`] cuts a result that is too large. A [`method`] is
//! [`prepared`] once for a [`problem`], and then fills any range of K's rows. Every method
//! stores its cells through [`finish`], which applies the kernel [`function`]. It judges each cell by
//! the rows' [`norms`], and leaves those that it doubts to the [`repair`]. The [`cells`] of very
//! long rows are [`dots`] that are spread over the device.

mod auto;
mod cells;
mod classic;
mod dense_vector;
mod dots;
mod finish;
mod function;
mod host;
mod method;
mod norms;
mod panels;
mod prepared;
mod problem;
mod repair;
mod request;

pub use method::GramMethod;
pub use panels::GramPanels;
pub use request::Gram;

pub(crate) fn variants(
    tuning: &crate::runtime::tuning::Tuned,
    kind: crate::ScalarKind,
    semiring: &crate::Semiring,
) -> Vec<crate::backend::Variant> {
    let mut methods = classic::variants(tuning, kind);
    methods.extend(auto::variants(tuning, kind));
    methods.extend([dense_vector::variant(), dots::store()]);
    let mut all = [finish::variants(methods, kind, semiring), cells::variants()].concat();
    all.extend([
        auto::mirror(kind),
        crate::ops::dot::spread::listing(&dots::LIST, tuning.dot_tile),
    ]);
    if kind.is_float() && semiring.is_plus_times() {
        all.extend([norms::variants(kind), repair::variants(tuning, kind)].concat());
    }
    all
}
