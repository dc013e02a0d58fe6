//! A file of WGSL, with everything that it uses from outside itself.

use super::Binding;

/// Names of parameters, in groups that several declarations can share.
pub(crate) type Parameters = &'static [&'static [&'static str]];
pub(crate) type Bindings = &'static [&'static [Binding]];
pub(crate) type Constants = &'static [&'static [(&'static str, u32)]];

/// One WGSL file, from which its CUDA is generated. A kernel that uses it gets all that it declares.
///
/// Only the constants that its user chooses, such as the size of a table, are left out.
#[derive(Clone, Copy)]
pub(crate) struct Source {
    /// The path under `shaders/` without the extension, which tells one source from another.
    pub stem: &'static str,
    pub wgsl: &'static str,
    /// Hand-written CUDA bodies for some of its functions, or nothing.
    #[cfg_attr(not(feature = "cuda"), allow(dead_code))]
    pub cuda: &'static str,
    pub needs: &'static [Source],
    pub parameters: Parameters,
    pub bindings: Bindings,
    pub constants: Constants,
    pub flags: &'static [&'static str],
}

impl Source {
    pub(crate) const fn new(stem: &'static str, wgsl: &'static str, cuda: &'static str) -> Self {
        Self {
            stem,
            wgsl,
            cuda,
            needs: &[],
            parameters: &[],
            bindings: &[],
            constants: &[],
            flags: &[],
        }
    }

    /// Sets the sources whose functions, types and variables it uses, in any order.
    pub(crate) const fn needs(self, needs: &'static [Source]) -> Self {
        Self { needs, ..self }
    }

    /// Sets the fields of `params` that it reads.
    pub(crate) const fn parameters(self, parameters: Parameters) -> Self {
        Self { parameters, ..self }
    }

    /// Sets the buffers that it uses. A variant with no scalar leaves out the buffers of values.
    pub(crate) const fn bindings(self, bindings: Bindings) -> Self {
        Self { bindings, ..self }
    }

    /// Sets the constants that it uses and that are the same in every variant.
    pub(crate) const fn constants(self, constants: Constants) -> Self {
        Self { constants, ..self }
    }

    /// Sets the names that it tests with `#if`, and that are off unless a constant defines them.
    pub(crate) const fn flags(self, flags: &'static [&'static str]) -> Self {
        Self { flags, ..self }
    }
}

/// The [`Source`] with this stem under `shaders/`. `source!("stem", cuda)` also has hand-written
/// bodies, in the file with that stem under `cuda/`.
macro_rules! source {
    (@text $folder:literal, $stem:literal, $extension:literal) => {
        include_str!(concat!(env!("CARGO_MANIFEST_DIR"), $folder, $stem, $extension))
    };
    ($stem:literal) => {
        $crate::backend::Source::new($stem, source!(@text "/shaders/", $stem, ".wgsl"), "")
    };
    ($stem:literal, cuda) => {
        $crate::backend::Source { cuda: source!(@text "/cuda/", $stem, ".cu"), ..source!($stem) }
    };
}
pub(crate) use source;
