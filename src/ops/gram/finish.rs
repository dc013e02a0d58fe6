//! The last step of every method: the kernel function, or the monoid's identity for an empty sum.
//!
//! A kernel that stores cells calls `finish` of the source [`FINISH`].

use super::function::{FUNCTIONS, Function};
use super::norms;
use crate::backend::{Binding, Item, Source, Variant, source};
use crate::matrix::device_csr::DeviceCsr;
use crate::runtime::{Arguments, Job};
use crate::{GramKernel, Result, ScalarKind, Semiring};

pub(super) const FINISH: Source = source!("gram/finish")
    .needs(&[FUNCTIONS])
    .parameters(&[&["a_first_row", "cols"]])
    .bindings(&[BINDINGS])
    .flags(&["IN_BLOCKS"]);
const BINDINGS: &[Binding] =
    &[Binding::read("norms", Item::Value), Binding::write("doubts", Item::AtomicWord)];

/// A kernel function and a semiring, ready for the rows of one X and one Y.
pub(super) struct Finish {
    arguments: Arguments,
    kind: ScalarKind,
    pub semiring: Semiring,
    is_fused: bool,
    /// Whether a cell may be left to the [repair](super::repair).
    pub may_doubt: bool,
}

impl Finish {
    /// Launches the survey of the rows, if the function or their lengths need it.
    pub(super) fn new(
        job: &mut Job,
        (x, y): (&DeviceCsr, &DeviceCsr),
        kernel: GramKernel,
        semiring: &Semiring,
    ) -> Result<Self> {
        let function = Function::of(kernel, x.kind, &job.device.tuning);
        let has_long_sums =
            semiring.is_plus_times() && x.longest_row.min(y.longest_row) > function.long_row;
        let may_doubt = function.needs_norms() || has_long_sums;
        let arguments = match may_doubt {
            true => norms::survey(job, (x, y), function.arguments(x.kind))?,
            false => norms::none(x, function.arguments(x.kind)),
        };
        let is_fused = may_doubt || kernel != GramKernel::Linear;
        Ok(Self { arguments, kind: x.kind, semiring: semiring.clone(), is_fused, may_doubt })
    }

    /// The arguments of `finish` that all panels share.
    pub(super) fn arguments(&self) -> Arguments {
        self.arguments.clone()
    }

    /// The variant with the scalar, the semiring, and the form of `finish` that they call for.
    pub(super) fn specialise(&self, variant: Variant) -> Variant {
        specialise(variant, self.kind, &self.semiring, self.is_fused)
    }
}

pub(super) fn specialise(
    variant: Variant,
    kind: ScalarKind,
    semiring: &Semiring,
    is_fused: bool,
) -> Variant {
    variant.scalar(kind).semiring(semiring).constant("FUSED", is_fused.into())
}

/// The methods' kernels with the linear function and, for floats, with the others.
pub(super) fn variants(
    methods: Vec<Variant>,
    kind: ScalarKind,
    semiring: &Semiring,
) -> Vec<Variant> {
    let with = |is_fused| {
        (methods.iter().cloned()).map(move |method| specialise(method, kind, semiring, is_fused))
    };
    with(false).chain(with(true).filter(|_| kind.is_float() && semiring.is_plus_times())).collect()
}
