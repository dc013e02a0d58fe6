//! A dense array in a file of its own.

use std::io::Read;

use rayon::prelude::*;

use super::archive::Member;
use super::array::{Array, scalar_of};
use super::invalid;
use crate::allocate::try_filled;
use crate::io::operands::Task;
use crate::{Csr, Dense, Result, Scalar, ScalarKind};

/// The scalar that is closest to the array's type. Only the header is read.
pub(in crate::io) fn npy_type(file: &mut dyn Read) -> Result<Option<ScalarKind>> {
    scalar_of(&mut Member::new("the array", file, u64::MAX))
}

/// An array of one dimension is one column.
pub(in crate::io) fn read_npy<T: Scalar>(mut file: &[u8], task: &mut Task) -> Result<Dense<T>> {
    let length = file.len() as u64;
    let array = Array::from_member(&mut Member::new("the array", &mut file, length), 1..=2)?;
    let values = array.dtype.declare::<T>(task)?;
    let (rows, cols) = (array.shape[0], array.shape.get(1).copied().unwrap_or(1));
    Csr::<T>::check_shape(rows as u64, cols as u64)?;
    let mut cells = try_filled(array.len(), T::ZERO)?;
    let fill = |(place, cell): (usize, &mut T)| match array.get(place).to_scalar(values) {
        Some(value) => {
            *cell = value;
            None
        }
        None => Some(place),
    };
    match cells.par_iter_mut().enumerate().with_min_len(1 << 14).find_map_first(fill) {
        Some(place) => {
            Err(invalid(array.get(place).refusal(T::KIND, (place / cols, place % cols))))
        }
        None => Dense::new(rows, cols, cells),
    }
}
