//! The last step of every method: the kernel function, or the monoid's identity for an empty sum.
//!
//! A kernel that stores cells declares [`PARAMETERS`], [`BINDINGS`] and [`CONSTANTS`], and calls
//! `finish` of the source [`FINISH`].

use crate::backend::{Binding, Item, Kernel, Source, Variant, source};
use crate::matrix::roles::A;
use crate::matrix::storage::Storage;
use crate::primitives::{INTEGERS, LANES, TEAM, WORKGROUP, WORKGROUP_ADD};
use crate::runtime::{Arguments, Job, Lease, Purpose};
use crate::{GramKernel, Result, Scalar, ScalarKind, Semiring};

/// It goes after `VALUE`.
pub(super) const FINISH: Source = source!("gram/finish");
pub(super) const PARAMETERS: &[&str] = &[
    IDENTITY[0],
    IDENTITY[1],
    GAMMA[0],
    GAMMA[1],
    COEF0[0],
    COEF0[1],
    "degree",
    "gram_function",
    "first_y_norm",
];
pub(super) const BINDINGS: &[Binding] = &[Binding::read("norms", Item::Value)];
pub(super) const CONSTANTS: &[(&str, u32)] =
    &[("COSINE", COSINE), ("POLYNOMIAL", POLYNOMIAL), ("TAYLOR_ORDER", 13)];

const IDENTITY: [&str; 2] = ["identity_low", "identity_high"];
const GAMMA: [&str; 2] = ["gamma_low", "gamma_high"];
const COEF0: [&str; 2] = ["coef0_low", "coef0_high"];

const LINEAR: u32 = 0;
const COSINE: u32 = 1;
const POLYNOMIAL: u32 = 2;
const RBF: u32 = 3;

static NORMS: Kernel = Kernel {
    name: "gram_norms",
    parameters: &[&["rows", "longest_row", "first_norm", "gram_function"]],
    bindings: &[&A.read(), &[Binding::write("norms", Item::Value)]],
    constants: &[CONSTANTS, &[("LONG_ROW", 4 * LANES)]],
    sources: &[INTEGERS, WORKGROUP, TEAM, WORKGROUP_ADD, source!("gram/norms")],
};

/// A kernel function and a semiring, ready for the rows of one X and one Y.
pub(super) struct Finish {
    arguments: Arguments,
    kind: ScalarKind,
    pub semiring: Semiring,
    is_fused: bool,
}

impl Finish {
    /// Launches the rows' norms, if the function needs them.
    pub(super) fn new<T: Scalar>(
        job: &mut Job,
        (x, y): (&Storage, &Storage),
        kernel: GramKernel,
        semiring: &Semiring,
    ) -> Result<Self> {
        let (function, gamma, coef0, degree) = match kernel {
            GramKernel::Linear => (LINEAR, 0.0, 0.0, 0),
            GramKernel::Cosine => (COSINE, 0.0, 0.0, 0),
            GramKernel::Polynomial { gamma, coef0, degree } => (POLYNOMIAL, gamma, coef0, degree),
            GramKernel::Rbf { gamma } => (RBF, gamma, 0.0, 0),
        };
        let norms = match function {
            COSINE | RBF => norms(job, x, y, function)?,
            // Something must be bound, and no method writes this.
            _ => x.values.clone(),
        };
        let arguments = (Arguments::default().value(IDENTITY, semiring.identity::<T>()))
            .value(GAMMA, T::from_f64(gamma))
            .value(COEF0, T::from_f64(coef0))
            .word("degree", degree)
            .word("gram_function", function)
            .word("first_y_norm", x.rows)
            .buffer("norms", &norms);
        Ok(Self {
            arguments,
            kind: T::KIND,
            semiring: semiring.clone(),
            is_fused: function != LINEAR,
        })
    }

    /// The arguments of `finish`, to which a method adds its own.
    pub(super) fn arguments(&self) -> Arguments {
        self.arguments.clone()
    }

    /// The variant with the scalar, the semiring, and the form of `finish` that they call for.
    pub(super) fn specialise(&self, variant: Variant) -> Variant {
        specialise(variant, self.kind, &self.semiring, self.is_fused)
    }
}

fn specialise(variant: Variant, kind: ScalarKind, semiring: &Semiring, is_fused: bool) -> Variant {
    variant.scalar(kind).semiring(semiring).constant("FUSED", is_fused.into())
}

fn norms(job: &mut Job, x: &Storage, y: &Storage, function: u32) -> Result<Lease> {
    let norms = job.allocate(u64::from(x.rows + y.rows) * x.kind.bytes(), Purpose::Scratch)?;
    for (matrix, first) in [(x, 0), (y, x.rows)] {
        let arguments = (matrix.arguments().buffer("norms", &norms).word("first_norm", first))
            .word("longest_row", matrix.longest_row)
            .word("gram_function", function);
        let workgroups = matrix.rows.div_ceil(LANES / job.device.team_width());
        job.launch_long(&norms_variant(x.kind), workgroups, &arguments, matrix.nnz.into())?;
    }
    Ok(norms)
}

fn norms_variant(kind: ScalarKind) -> Variant {
    Variant::new(&NORMS, LANES).scalar(kind).semiring(&Semiring::PLUS_TIMES)
}

/// The methods' kernels with the linear function and, for floats, with the others.
#[cfg(test)]
pub(super) fn variants(methods: Vec<Variant>, kind: ScalarKind) -> Vec<Variant> {
    let with = |is_fused| {
        (methods.iter().cloned())
            .map(move |method| specialise(method, kind, &Semiring::PLUS_TIMES, is_fused))
    };
    let fused = with(true).chain([norms_variant(kind)]).filter(|_| kind.is_float());
    with(false).chain(fused).collect()
}
