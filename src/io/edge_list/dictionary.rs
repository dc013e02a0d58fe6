//! Numbers the names of vertices in the order in which they first appear.

use std::borrow::Cow;
use std::collections::HashMap;

use unicode_normalization::UnicodeNormalization;

use super::LAST_VERTEX;
use crate::io::text::{Cause, quote};

#[derive(Default)]
pub(in crate::io) struct Dictionary {
    numbers: HashMap<String, u32>,
}

impl Dictionary {
    pub fn len(&self) -> usize {
        self.numbers.len()
    }

    pub fn contains(&self, field: &[u8]) -> bool {
        str::from_utf8(field).is_ok_and(|name| self.numbers.contains_key(name))
    }

    /// The number of the name in a field.
    pub fn number(&mut self, field: &[u8]) -> Result<u32, Cause> {
        // Guessing an encoding could give one vertex two names, or two vertices one.
        let name = str::from_utf8(field).map_err(|_| {
            format!("the name {} is not in UTF-8: save the file in that encoding", quote(field))
        })?;
        // An accent can be a character of its own, or part of its letter.
        let name: Cow<str> = if name.is_ascii() { name.into() } else { name.nfc().collect() };
        if let Some(&number) = self.numbers.get(&*name) {
            return Ok(number);
        } else if name.is_empty() || name.contains('\0') {
            return Err(format!("the vertex {} is no name", quote(field)));
        }
        let number = u32::try_from(self.len()).ok().filter(|&number| number <= LAST_VERTEX);
        let number = number.ok_or("there are more names than a matrix can have rows")?;
        self.numbers.insert(name.into(), number);
        Ok(number)
    }

    /// The names, each at the place of its number.
    pub fn into_names(self) -> Vec<String> {
        let mut names = vec![String::new(); self.len()];
        self.numbers.into_iter().for_each(|(name, number)| names[number as usize] = name);
        names
    }
}
