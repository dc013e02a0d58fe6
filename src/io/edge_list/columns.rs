//! Which fields of a line are the source, the target and the weight.

use crate::io::text::{Cause, data, quote};
use crate::io::{Column, Columns};

/// What headers call the columns of sources, of targets and of weights.
const NAMES: [&[&str]; 3] = [
    &["source", "src", "from", "u", "row"],
    &["target", "dst", "to", "destination", "v", "col", "column"],
    &["weight", "weights", "w", "value", "values", "val", "data"],
];
const CHOOSE: &str = "give --columns SOURCE,TARGET or --columns SOURCE,TARGET,WEIGHT";

/// The places of the fields, counted from 0.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Places {
    pub source: usize,
    pub target: usize,
    pub weight: Option<usize>,
}

impl Places {
    /// The usual order, for a line with so many fields.
    pub fn in_order(count: usize) -> Self {
        Self { source: 0, target: 1, weight: (count > 2).then_some(2) }
    }

    /// The places that the user gave. `names` is empty if there is no header.
    pub fn stated(columns: &Columns, names: &[Vec<u8>]) -> Result<Self, Cause> {
        let place = |column: &Column| match column {
            Column::Position(position) => {
                position.checked_sub(1).ok_or_else(|| "--columns counts from 1".to_owned())
            }
            Column::Name(wanted) => {
                let lower = |name: &[u8]| String::from_utf8_lossy(name).to_lowercase();
                let is_wanted = |&place: &usize| lower(&names[place]) == lower(wanted.as_bytes());
                match (0..names.len()).filter(is_wanted).collect::<Vec<_>>()[..] {
                    [place] => Ok(place),
                    _ => Err(format!(
                        "--columns needs one column named {wanted:?}, but the header is {}",
                        quote(&names.join(&b','))
                    )),
                }
            }
        };
        let (source, target) = (place(&columns.source)?, place(&columns.target)?);
        let weight = columns.weight.as_ref().map(place).transpose()?;
        if source == target || weight.is_some_and(|weight| weight == source || weight == target) {
            return Err(format!("--columns {columns} has one column twice"));
        }
        Ok(Self { source, target, weight })
    }

    /// The places that a header gives, over lines of `count` fields.
    pub fn by_name(names: &[Vec<u8>], count: usize) -> Result<Self, Cause> {
        let [sources, targets, weights] = [0, 1, 2].map(|role| with_role(names, role));
        let header = quote(&names.join(&b','));
        match (&sources[..], &targets[..], &weights[..]) {
            (&[source], &[target], &[weight]) => Ok(Self { source, target, weight: Some(weight) }),
            (&[source], &[target], []) => {
                match names.iter().find(|name| plain(name).contains("weight")) {
                    Some(name) => Err(format!("{} may be the weight: {CHOOSE}", quote(name))),
                    None => Ok(Self { source, target, weight: None }),
                }
            }
            ([] | [0], [] | [1], []) if count == 2 => Ok(Self::in_order(2)),
            ([1], [], []) | ([], [0], []) if count == 2 && names.len() == 2 => {
                Ok(Self { source: 1, target: 0, weight: None })
            }
            _ => Err(format!("the header {header} does not say which column is which: {CHOOSE}")),
        }
    }

    pub fn contains(self, place: usize) -> bool {
        place == self.source || place == self.target || Some(place) == self.weight
    }

    /// How many fields a line must have.
    pub fn needed(self) -> usize {
        self.source.max(self.target).max(self.weight.unwrap_or(0)) + 1
    }

    /// The places as a user would give them.
    pub fn to_columns(self, names: &[Vec<u8>]) -> Columns {
        let (source, target) = (column(names, self.source), column(names, self.target));
        Columns { source, target, weight: self.weight.map(|place| column(names, place)) }
    }
}

/// A column by its name if it has one, and else by its position.
pub(super) fn column(names: &[Vec<u8>], place: usize) -> Column {
    match names.get(place).filter(|name| !name.is_empty()) {
        Some(name) => Column::Name(String::from_utf8_lossy(name).replace(char::is_control, " ")),
        None => Column::Position(place + 1),
    }
}

/// Whether some fields name a source and a target.
pub(super) fn name_both_ends(names: &[Vec<u8>]) -> bool {
    !with_role(names, 0).is_empty() && !with_role(names, 1).is_empty()
}

/// A name in lower case, without a comment or a unit in brackets.
pub(super) fn plain(name: &[u8]) -> String {
    let name = String::from_utf8_lossy(data(name)).to_lowercase();
    name.split(['(', '[', '（']).next().unwrap_or_default().trim().into()
}

/// The places of the names that stand for one of the three columns.
fn with_role(names: &[Vec<u8>], role: usize) -> Vec<usize> {
    (0..names.len()).filter(|&place| NAMES[role].contains(&plain(&names[place]).as_str())).collect()
}
