//! Which fields of a line are the source, the target and the weight.

use super::vocabulary::{Meaning, SOURCES, TARGETS, WEIGHTS, ends, mentions, named};
use crate::io::text::{Cause, number, quote};
use crate::io::{Column, Columns};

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
        let ([sources, targets], weights) = (ends(names), named(names, WEIGHTS));
        let is_reversed = matches!(names, [first, second] if mentions(TARGETS, first) && mentions(SOURCES, second));
        let header = quote(&names.join(&b','));
        match (&sources[..], &targets[..], &weights[..]) {
            (&[source], &[target], &[weight]) => Ok(Self { source, target, weight: Some(weight) }),
            (&[source], &[target], []) => Ok(Self { source, target, weight: None }),
            ([], [], []) if count == 2 && is_reversed => {
                Ok(Self { source: 1, target: 0, weight: None })
            }
            ([] | [0], [] | [1], []) if count == 2 => Ok(Self::in_order(2)),
            ([1], [], []) | ([], [0], []) if count == 2 && names.len() == 2 => {
                Ok(Self { source: 1, target: 0, weight: None })
            }
            _ => Err(format!("the header {header} does not say which column is which: {CHOOSE}")),
        }
    }

    /// Refuses to go without weights beside a column of numbers such as `cost`. Whether a mask has
    /// an entry does not depend on them, so it takes the only such column.
    pub fn mind_quantities(
        self,
        names: &[Vec<u8>],
        edge: &[Vec<u8>],
        is_mask: bool,
    ) -> Result<Self, Cause> {
        if self.weight.is_some() || edge.is_empty() {
            return Ok(self);
        }
        let is_text =
            |field: &Vec<u8>| !matches!(&field[..], b"" | b"NA") && !number::is_number(field);
        let is_quantity = |&place: &usize| {
            !self.contains(place)
                && Meaning::of(&names[place]) == Meaning::Quantity
                && !edge.get(place).is_some_and(is_text)
        };
        match Vec::from_iter((0..names.len()).filter(is_quantity))[..] {
            [] => Ok(self),
            [place] if is_mask => Ok(Self { weight: Some(place), ..self }),
            [place, ..] => Err(format!(
                "{} may be the weight: give --columns {} if it is, or else --columns {}",
                quote(&names[place]),
                Self { weight: Some(place), ..self }.to_columns(names),
                self.to_columns(names)
            )),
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
