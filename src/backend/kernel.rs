//! A kernel's declaration, from which its bindings and its parameters are generated.

use std::hash::{Hash, Hasher};

use crate::value::wgsl::{alias, value_library};
use crate::{Expression, Result, ScalarKind, Semiring};

/// A piece of a kernel: one WGSL file, from which its CUDA is generated.
pub(crate) struct Source {
    pub wgsl: &'static str,
    /// Hand-written CUDA bodies for some of its functions, or nothing.
    #[cfg_attr(not(feature = "cuda"), allow(dead_code))]
    pub cuda: &'static str,
}

/// The [`Source`] with this stem under `shaders/`. `source!("stem", cuda)` also has hand-written
/// bodies, in the file with that stem under `cuda/`.
macro_rules! source {
    ($stem:literal) => {
        $crate::backend::Source {
            wgsl: include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/shaders/", $stem, ".wgsl")),
            cuda: "",
        }
    };
    ($stem:literal, cuda) => {
        $crate::backend::Source {
            cuda: include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/cuda/", $stem, ".cu")),
            ..$crate::backend::source!($stem)
        }
    };
}
pub(crate) use source;

/// What a kernel may do to a buffer.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Access {
    Read,
    Write,
}

/// What a buffer is an array of.
#[derive(Clone, Copy)]
pub(crate) enum Item {
    Word,
    AtomicWord,
    /// Four words, loaded at once.
    Quad,
    /// The variant's scalar.
    Value,
    /// Four of the scalar where the constant `PACKED` is set, else one.
    Pack,
    /// The variant's second scalar.
    Target,
}

/// A buffer that a kernel takes.
#[derive(Clone, Copy)]
pub(crate) struct Binding {
    pub name: &'static str,
    pub access: Access,
    pub item: Item,
}

impl Binding {
    pub(crate) const fn read(name: &'static str, item: Item) -> Self {
        Self { name, access: Access::Read, item }
    }

    pub(crate) const fn write(name: &'static str, item: Item) -> Self {
        Self { name, access: Access::Write, item }
    }
}

pub(crate) type Constants = &'static [&'static [(&'static str, u32)]];

/// A kernel. Its last source defines `run(workgroup)`, which each of `LANES` lanes calls.
///
/// The lists of lists let kernels share the declarations that go with a shared source.
pub(crate) struct Kernel {
    /// Unique; it is also the kernel's name in a profile.
    pub name: &'static str,
    /// Words that can differ for each launch.
    pub parameters: &'static [&'static [&'static str]],
    pub bindings: &'static [&'static [Binding]],
    /// Words that are the same for every variant. Those that are not 0 also satisfy `#if`.
    pub constants: Constants,
    pub sources: &'static [Source],
}

impl PartialEq for Kernel {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl Eq for Kernel {}

impl Hash for Kernel {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.name.hash(state);
    }
}

/// A kernel with everything that is fixed when it is compiled.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Variant {
    pub kernel: &'static Kernel,
    pub lanes: u32,
    constants: Vec<(&'static str, u32)>,
    scalar: Option<ScalarKind>,
    target: Option<ScalarKind>,
    semiring: Option<Semiring>,
    functions: Vec<(&'static str, Expression)>,
}

impl Variant {
    /// Every kernel takes these first. A launch of `workgroups` may be dealt out to several
    /// `slices`, of which this is one.
    pub(crate) const GRID_PARAMETERS: [&'static str; 3] = ["workgroups", "slices", "slice"];

    pub(crate) fn new(kernel: &'static Kernel, lanes: u32) -> Self {
        Self {
            kernel,
            lanes,
            constants: Vec::new(),
            scalar: None,
            target: None,
            semiring: None,
            functions: Vec::new(),
        }
    }

    pub(crate) fn constant(mut self, name: &'static str, value: u32) -> Self {
        self.constants.push((name, value));
        self
    }

    /// Defines `Value` with the functions of `shaders/lib/value.wgsl` or `complex.wgsl`, and these
    /// names for `#if`:
    ///
    /// | name | holds for |
    /// |---|---|
    /// | `VALUES` | every scalar |
    /// | `WIDE_VALUES` | those of more than four bytes |
    /// | `FLOAT_VALUES` | `f32` and `f64` |
    /// | `LONG_INTEGERS` | `i64` |
    /// | `COMPLEX_VALUES` | `c64` and `c128` |
    /// | `WIDE_PARTS` | `c128` |
    pub(crate) fn scalar(mut self, kind: ScalarKind) -> Self {
        self.scalar = Some(kind);
        self
    }

    /// Defines `Target`, a second scalar.
    pub(crate) fn target(mut self, kind: ScalarKind) -> Self {
        self.target = Some(kind);
        self
    }

    /// Defines the functions of [`Semiring::source`] on the scalar, and satisfies `#if SEMIRING`.
    pub(crate) fn semiring(mut self, semiring: &Semiring) -> Self {
        self.semiring = Some(semiring.clone());
        self
    }

    /// Defines `name(a, b)` on the scalar.
    pub(crate) fn function(mut self, name: &'static str, expression: &Expression) -> Self {
        self.functions.push((name, expression.clone()));
        self
    }

    /// Refuses a semiring or a function that has no meaning on the scalar.
    pub(crate) fn check(&self) -> Result<()> {
        let Some(kind) = self.scalar else { return Ok(()) };
        self.semiring.iter().try_for_each(|semiring| semiring.check(kind))?;
        self.functions.iter().try_for_each(|(_, expression)| expression.check(kind))
    }

    pub(crate) fn parameters(&self) -> impl Iterator<Item = &'static str> + use<> {
        Self::GRID_PARAMETERS
            .iter()
            .chain(self.kernel.parameters.iter().copied().flatten())
            .copied()
    }

    pub(crate) fn bindings(&self) -> impl Iterator<Item = &'static Binding> + use<> {
        self.kernel.bindings.iter().copied().flatten()
    }

    pub(crate) fn constants(&self) -> impl Iterator<Item = (&'static str, u32)> {
        let holds = |test: fn(ScalarKind) -> bool| self.scalar.is_some_and(test).into();
        [("NONE", u32::MAX), ("LANES", self.lanes)]
            .into_iter()
            .chain([
                ("VALUES", holds(|_| true)),
                ("WIDE_VALUES", holds(|kind| kind.bytes() > 4)),
                ("FLOAT_VALUES", holds(ScalarKind::is_float)),
                ("LONG_INTEGERS", holds(|kind| kind == ScalarKind::I64)),
                ("COMPLEX_VALUES", holds(ScalarKind::is_complex)),
                ("WIDE_PARTS", holds(|kind| kind == ScalarKind::C128)),
            ])
            .chain([("SEMIRING", self.semiring.is_some().into())])
            .chain(self.kernel.constants.iter().copied().flatten().copied())
            .chain(self.constants.iter().copied())
    }

    /// The value of a constant, or 0 if there is none of that name.
    pub(crate) fn constant_value(&self, name: &str) -> u32 {
        self.constants().find(|constant| constant.0 == name).map_or(0, |constant| constant.1)
    }

    /// The scalar, the semiring and the functions as source.
    pub(crate) fn prelude(&self) -> String {
        let Some(kind) = self.scalar else { return String::new() };
        let semiring = self.semiring.as_ref().map(|semiring| semiring.source(kind));
        let functions = self.functions.iter().map(|(name, body)| body.source(name, kind));
        let target = self.target.map(|kind| alias("Target", kind));
        let definitions: String = target.into_iter().chain(semiring).chain(functions).collect();
        value_library(kind) + &definitions
    }
}
