//! A tuning table as users see it: TOML that gives some fields or all.

use std::fmt::{self, Display};
use std::str::FromStr;

use toml::{Table, Value};

use super::Tuned;
use crate::{Error, Result};

/// The sizes and thresholds that kernels run with, as [TOML](https://toml.io). They change the speed
/// of operations, and the rounding of floats, but not what a result means.
///
/// A table gives only the fields that differ from the device's stock table, so the default one gives
/// none. Parsing checks the names and types of its fields. Opening a context with it, by
/// [`ContextBuilder::tuning`](crate::ContextBuilder::tuning) or
/// [`Context::from_wgpu_tuned`](crate::Context::from_wgpu_tuned), checks their values against the
/// device. Either fails with [`Error::Tuning`], and text that is not TOML with [`Error::Parse`].
///
/// The fields may change in any release, so a table is disposable: keep the way you measured it.
///
/// ```
/// use wgsparse::{Context, Tuning};
///
/// let tuning: Tuning = "spmm.lanes = 128".parse()?;
/// let gpu = Context::builder().tuning(tuning).open().wait()?;
/// if let Some(whole) = gpu.tuning() {
///     println!("{whole}");
/// }
/// # Ok::<(), wgsparse::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Tuning(Table);

impl Tuning {
    /// The table with every field.
    pub(crate) fn whole(tuned: &Tuned) -> Result<Self> {
        Table::try_from(tuned).map(Self).map_err(|error| Error::InvalidArgument(error.to_string()))
    }

    /// The stock numbers, with these fields in place of their own.
    pub(crate) fn applied_to(&self, stock: Tuned) -> Result<Tuned> {
        let mut whole = Value::Table(Self::whole(&stock)?.0);
        let mut tuned = stock;
        // Fields go in one at a time, so that an error can name the one at fault.
        for (path, value) in fields(&self.0, &whole) {
            let Some((name, sections)) = path.split_last() else { continue };
            let section = sections.iter().try_fold(&mut whole, |outer, name| outer.get_mut(name));
            if let Some(Value::Table(section)) = section {
                section.insert(name.to_string(), value.clone());
            }
            tuned = whole.clone().try_into().map_err(|error: toml::de::Error| Error::Tuning {
                field: path.join("."),
                rule: error.message().into(),
            })?;
        }
        Ok(tuned)
    }
}

/// The path and the value of each given field. All but a section that is `known` is one value.
fn fields<'a>(given: &'a Table, known: &Value) -> Vec<(Vec<&'a str>, &'a Value)> {
    let within = |(name, value): (&'a String, &'a Value)| match (value, known.get(name)) {
        (Value::Table(section), Some(known @ Value::Table(_))) => (fields(section, known)
            .into_iter())
        .map(|(path, value)| ([&[name.as_str()], &path[..]].concat(), value))
        .collect(),
        _ => vec![(vec![name.as_str()], value)],
    };
    given.iter().flat_map(within).collect()
}

impl FromStr for Tuning {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let text = text.strip_prefix('\u{feff}').unwrap_or(text);
        let tuning = text.parse().map(Self).map_err(|error: toml::de::Error| {
            let before = text.bytes().take(error.span().map_or(0, |span| span.start));
            let line = 1 + before.filter(|&byte| byte == b'\n').count() as u64;
            Error::Parse { path: None, line, cause: error.message().into() }
        })?;
        tuning.applied_to(Tuned::roomy())?;
        Ok(tuning)
    }
}

impl Display for Tuning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
