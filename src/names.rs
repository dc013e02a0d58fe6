//! Choices that are given by name.

use std::fmt::Display;

use crate::Error;

/// The one of `choices` that prints as `name`, or an error that lists them.
pub(crate) fn by_name<T: Copy + Display>(
    what: &str,
    choices: &[T],
    name: &str,
) -> Result<T, Error> {
    let names: Vec<String> = choices.iter().map(T::to_string).collect();
    match names.iter().position(|known| known == name) {
        Some(index) => Ok(choices[index]),
        None => Err(Error::InvalidArgument(format!(
            "unknown {what} {name:?}: choose from {}",
            names.join(", ")
        ))),
    }
}
