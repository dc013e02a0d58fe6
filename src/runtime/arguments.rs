//! A launch's buffers and parameters, by name.

use super::Lease;
use crate::{Error, Result, Value};

/// Named buffers and parameters, from which a kernel takes those that it declares. A later one hides an
/// earlier one of the same name.
#[derive(Clone, Default)]
pub(crate) struct Arguments {
    buffers: Vec<(&'static str, Lease)>,
    parameters: Vec<(&'static str, u32)>,
}

impl Arguments {
    pub(crate) fn buffer(mut self, name: &'static str, buffer: &Lease) -> Self {
        self.buffers.push((name, buffer.clone()));
        self
    }

    pub(crate) fn word(mut self, name: &'static str, word: u32) -> Self {
        self.parameters.push((name, word));
        self
    }

    /// A buffer that may be missing, with a word that says whether it is there. A kernel must have
    /// something bound, so `stand_in` is; the launch has to be able to use it as it would the missing one.
    pub(crate) fn optional(
        self,
        (name, flag): (&'static str, &'static str),
        buffer: Option<&Lease>,
        stand_in: &Lease,
    ) -> Self {
        self.buffer(name, buffer.unwrap_or(stand_in)).word(flag, buffer.is_some().into())
    }

    /// A value of any scalar, as the low and the high word of its real and of its imaginary part,
    /// which a kernel puts together with `value_of_parts`.
    pub(crate) fn value(self, names: [&'static str; 4], value: Value) -> Self {
        self.real([names[0], names[1]], value).real([names[2], names[3]], value.parts()[1])
    }

    /// The real part of a value, as the low and the high word that `value_of` puts together.
    pub(crate) fn real(self, [low, high]: [&'static str; 2], value: Value) -> Self {
        let words = value.parts()[0].words();
        self.word(low, words[0]).word(high, words.get(1).copied().unwrap_or(0))
    }

    /// These parameters, with no buffer.
    pub(super) fn without_buffers(&self) -> Self {
        Self { buffers: Vec::new(), parameters: self.parameters.clone() }
    }

    pub(super) fn find_buffer(&self, name: &str) -> Result<&Lease> {
        find(&self.buffers, name)
    }

    pub(super) fn find_word(&self, name: &str) -> Result<u32> {
        find(&self.parameters, name).copied()
    }
}

fn find<'a, T>(named: &'a [(&str, T)], name: &str) -> Result<&'a T> {
    let found = named.iter().rfind(|(known, _)| *known == name).map(|(_, value)| value);
    found.ok_or_else(|| Error::Device(format!("a kernel was launched without its `{name}`")))
}
