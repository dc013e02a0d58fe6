//! Tuning tables: their files, the rules that they must meet, and kernels under tables that meet them.

mod files;
mod perturbed;
mod rules;

use crate::{Error, Result};

/// The field and the rule that an error names.
#[track_caller]
fn refusal<T>(result: Result<T>) -> (String, String) {
    match result {
        Err(Error::Tuning { field, rule }) => (field, rule),
        Err(other) => panic!("{other}"),
        Ok(_) => panic!("the table was accepted"),
    }
}
