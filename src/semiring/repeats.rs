//! What a reader of files needs to know of a semiring, to combine repeated entries.

use super::{Form, Monoid, Semiring};

impl Semiring {
    /// Whether the add is the ordinary sum, by name or written out.
    pub(crate) fn adds_by_plus(&self) -> bool {
        match &self.0 {
            Form::Named(add, _) => *add == Monoid::Plus,
            Form::Custom(custom) => {
                let text = custom.add.to_string().replace(char::is_whitespace, "");
                matches!(text.trim_matches(['(', ')']), "a+b" | "b+a")
            }
        }
    }
}
