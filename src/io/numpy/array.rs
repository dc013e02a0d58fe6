//! One `.npy` file: a header, which is a Python dictionary, and then the elements.

use std::ops::{RangeBounds, RangeInclusive};

use super::archive::{Member, extract};
use super::element::{Dtype, Number};
use super::{NPY_MAGIC, invalid};
use crate::{Error, Result, ScalarKind};

/// The most bytes of a header, and of a member that holds text.
const LONGEST_TEXT: u64 = 1 << 16;

/// An array of numbers.
pub(super) struct Array {
    name: String,
    pub dtype: Dtype,
    pub shape: Vec<usize>,
    fortran_order: bool,
    elements: Vec<u8>,
}

/// What a member says of its elements.
struct Header {
    description: String,
    shape: Vec<usize>,
    fortran_order: bool,
}

impl Header {
    fn read(member: &mut Member) -> Result<Self> {
        let start = member.bytes(NPY_MAGIC.len() as u64 + 2)?.unwrap_or_default();
        let length = match start.strip_prefix(NPY_MAGIC) {
            Some([1, _]) => member.bytes(2)?,
            Some([2 | 3, _]) => member.bytes(4)?,
            _ => None,
        };
        let length = length.map(|bytes| bytes.iter().rfold(0, |n, &byte| n << 8 | u64::from(byte)));
        let text = read_text(member, length)?;
        Self::parse(&text).ok_or_else(|| not_plain(member))
    }

    fn parse(text: &[u8]) -> Option<Self> {
        let text = str::from_utf8(text).ok()?;
        let value = |key| Some(text.split_once(key)?.1.trim_start());
        let description = value("'descr':")?.strip_prefix('\'')?.split_once('\'')?.0.into();
        let fortran_order = value("'fortran_order':")?.starts_with("True");
        let sizes = value("'shape':")?.strip_prefix('(')?.split_once(')')?.0.split([',', ' ']);
        // Python 2 wrote an L after a long integer.
        let sizes = sizes.filter(|size| !size.is_empty()).map(|size| size.trim_end_matches('L'));
        let shape = sizes.map(|size| size.parse().ok());
        Some(Self { description, shape: shape.collect::<Option<_>>()?, fortran_order })
    }
}

fn read_text(member: &mut Member, length: Option<u64>) -> Result<Vec<u8>> {
    let length =
        length.filter(|&length| length <= LONGEST_TEXT).ok_or_else(|| not_plain(member))?;
    member.bytes(length)?.ok_or_else(|| not_plain(member))
}

fn not_plain(member: &Member) -> Error {
    invalid(format!("{} is not a plain NumPy array", member.name))
}

/// The scalar that is closest to the type of an array's elements, if they are numbers.
pub(super) fn scalar_of(member: &mut Member) -> Result<Option<ScalarKind>> {
    Ok(Dtype::parse(&Header::read(member)?.description).ok().map(Dtype::scalar))
}

/// The ASCII text of the member `name`, which NumPy pads with zeros whether bytes or Unicode.
pub(super) fn text(archive: &[u8], name: &str) -> Result<Option<Vec<u8>>> {
    extract(archive, &format!("{name}.npy"), |member| {
        Header::read(member)?;
        let text = read_text(member, Some(member.remaining()))?;
        Ok(text.into_iter().filter(|&byte| byte != 0).collect())
    })
}

impl Array {
    /// The member `name`, which must have so many dimensions.
    pub fn read(archive: &[u8], name: &'static str, dimensions: usize) -> Result<Self> {
        Self::optional(archive, name, dimensions)?
            .ok_or_else(|| invalid(format!("the archive has no {name}.npy")))
    }

    pub fn optional(archive: &[u8], name: &'static str, dimensions: usize) -> Result<Option<Self>> {
        let read = |member: &mut Member| Self::from_member(member, dimensions..=dimensions);
        extract(archive, &format!("{name}.npy"), read)
    }

    pub fn from_member(member: &mut Member, dimensions: RangeInclusive<usize>) -> Result<Self> {
        let Header { description, shape, fortran_order } = Header::read(member)?;
        let name = member.name.to_owned();
        let fault = |what: &str| invalid(format!("{name} has {what}"));
        let dtype = Dtype::parse(&description).map_err(fault)?;
        if !dimensions.contains(&shape.len()) {
            return Err(fault(&format!("{} dimensions, not {}", shape.len(), dimensions.end())));
        }
        let times = |bytes: u64, &size: &usize| bytes.checked_mul(size as u64);
        let bytes = member.remaining();
        if shape.iter().try_fold(dtype.bytes as u64, times) != Some(bytes) {
            return Err(fault(&format!("{bytes} bytes for the shape {shape:?}")));
        }
        let elements = member.bytes(bytes)?.expect("so many bytes remain");
        Ok(Self { name, dtype, shape, fortran_order, elements })
    }

    /// The number of elements.
    pub fn len(&self) -> usize {
        self.elements.len() / self.dtype.bytes
    }

    /// Refuses any other shape than the one that the other arrays call for.
    pub fn check_shape(&self, wanted: &[usize]) -> Result<()> {
        let Self { name, shape, .. } = self;
        if shape != wanted {
            return Err(invalid(format!("{name} has the shape {shape:?}, not {wanted:?}")));
        }
        Ok(())
    }

    /// The element at a place that exists, with the last dimension counting fastest.
    #[inline]
    pub fn get(&self, mut place: usize) -> Number {
        if self.fortran_order {
            let reverse = |(reversed, rest), size| (reversed * size + rest % size, rest / size);
            (place, _) = self.shape.iter().rev().fold((0, place), reverse);
        }
        self.dtype.decode(&self.elements, place)
    }

    /// The element at a place that exists, which must be a whole number in `range`.
    #[inline]
    pub fn index<I>(&self, place: usize, range: impl RangeBounds<I> + std::fmt::Debug) -> Result<I>
    where
        I: TryFrom<i128> + PartialOrd,
    {
        let number = self.get(place);
        let index = number.whole().and_then(|whole| I::try_from(whole).ok());
        index.filter(|index| range.contains(index)).ok_or_else(|| {
            invalid(format!("element {place} of {} is {number}, outside {range:?}", self.name))
        })
    }
}
