//! A kernel's declaration, from which its bindings and its parameters are generated.

use std::hash::{Hash, Hasher};

use super::link::Linked;
use super::source::{Bindings, Constants, Parameters, Source};
use crate::value::wgsl::{alias, elementary_library, value_library};
use crate::{Expression, Result, ScalarKind, Semiring};

/// What a kernel may do to a buffer.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Access {
    Read,
    Write,
}

/// What a buffer is an array of.
#[derive(Clone, Copy, PartialEq, Eq)]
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
#[derive(Clone, Copy, PartialEq, Eq)]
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

/// A kernel. One of its sources defines `run(workgroup)`, which each of `LANES` lanes calls.
///
/// It lists that source, and what that source itself uses. Each [`Source`] brings the other sources,
/// parameters, bindings and constants that it needs, so order and repeats do not matter.
pub(crate) struct Kernel {
    /// The kernel's name in a profile. A device refuses a second kernel of the same name.
    pub name: &'static str,
    /// Words that can differ for each launch.
    pub parameters: Parameters,
    pub bindings: Bindings,
    /// Words that are the same for every variant. Those that are not 0 also satisfy `#if`.
    pub constants: Constants,
    pub sources: &'static [Source],
}

impl PartialEq for Kernel {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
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

    /// The same with its team operations in workgroup memory. Teams keep their width.
    #[cfg(not(target_arch = "wasm32"))]
    pub(super) fn without_subgroups(&self) -> Self {
        let mut plain = self.clone();
        for (name, value) in &mut plain.constants {
            if matches!(*name, "SUBGROUPS" | "ONE_SUBGROUP") {
                *value = 0;
            }
        }
        plain
    }

    /// The size of an item in one of its buffers.
    #[cfg(not(target_arch = "wasm32"))]
    pub(super) fn item_bytes(&self, item: Item) -> u64 {
        let bytes = |kind: Option<ScalarKind>| kind.map_or(4, ScalarKind::bytes);
        match item {
            Item::Word | Item::AtomicWord => 4,
            Item::Quad => 16,
            Item::Pack if self.constant_value("PACKED") != 0 => 4 * bytes(self.scalar),
            Item::Value | Item::Pack => bytes(self.scalar),
            Item::Target => bytes(self.target),
        }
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
    /// | `WIDE_PARTS` | `f64` and `c128` |
    pub(crate) fn scalar(mut self, kind: ScalarKind) -> Self {
        self.scalar = Some(kind);
        self
    }

    #[cfg(test)]
    pub(crate) fn scalar_kind(&self) -> Option<ScalarKind> {
        self.scalar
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

    /// Defines the function of [`Expression::source`] on the scalar.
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

    /// All the kernel's sources, each after those that it needs.
    pub(crate) fn sources(&self) -> impl Iterator<Item = &'static Source> + use<> {
        Linked::of(self.kernel).sources.iter().copied()
    }

    pub(crate) fn parameters(&self) -> impl Iterator<Item = &'static str> + use<> {
        Self::GRID_PARAMETERS.iter().chain(&Linked::of(self.kernel).parameters).copied()
    }

    /// The buffers that a launch takes. Those of values are among them only if there is a scalar.
    pub(crate) fn bindings(&self) -> impl Iterator<Item = &'static Binding> + use<> {
        let has_values = self.scalar.is_some();
        (Linked::of(self.kernel).bindings.iter())
            .filter(move |binding| has_values || !matches!(binding.item, Item::Value | Item::Pack))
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
                ("WIDE_PARTS", holds(|kind| kind.part() == ScalarKind::F64)),
            ])
            .chain([("SEMIRING", self.semiring.is_some().into())])
            .chain(Linked::of(self.kernel).constants.iter().copied())
            .chain(self.constants.iter().copied())
    }

    /// The value of a constant, or 0 if there is none of that name.
    pub(crate) fn constant_value(&self, name: &str) -> u32 {
        self.directive_value(name).unwrap_or(0)
    }

    /// What a name means in a directive: its constant, or 0 for a flag that no constant sets.
    pub(super) fn directive_value(&self, name: &str) -> Option<u32> {
        let constant = self.constants().find(|constant| constant.0 == name);
        let is_flag = || self.sources().any(|source| source.flags.contains(&name));
        constant.map(|constant| constant.1).or_else(|| is_flag().then_some(0))
    }

    /// The scalar, the semiring and the functions as source.
    pub(crate) fn prelude(&self) -> String {
        let Some(kind) = self.scalar else { return String::new() };
        let semiring = self.semiring.as_ref().map(|semiring| semiring.source(kind));
        let functions = self.functions.iter().map(|(name, body)| body.source(name, kind));
        let target = self.target.map(|kind| alias("Target", kind));
        let definitions: String = target.into_iter().chain(semiring).chain(functions).collect();
        value_library(kind) + elementary_library(&definitions) + &definitions
    }
}
