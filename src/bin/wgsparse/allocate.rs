//! Allocations that give an error where the ordinary ones would abort.

use std::io::{self, ErrorKind};

use wgsparse::Result;

/// An empty vector with room for `capacity` items.
pub fn try_with_capacity<T>(capacity: usize) -> Result<Vec<T>> {
    let mut items = Vec::new();
    items.try_reserve_exact(capacity).map_err(|_| {
        // Only the library can make an `Error::OutOfHostMemory`.
        let bytes = capacity as u128 * size_of::<T>() as u128;
        let cause = format!("out of host memory while allocating {bytes} bytes");
        io::Error::new(ErrorKind::OutOfMemory, cause)
    })?;
    Ok(items)
}

/// The first `length` items.
pub fn try_collect<T>(length: usize, items: impl IntoIterator<Item = T>) -> Result<Vec<T>> {
    let mut collected = try_with_capacity(length)?;
    collected.extend(items.into_iter().take(length));
    Ok(collected)
}

pub fn try_copy<T: Copy>(items: &[T]) -> Result<Vec<T>> {
    try_collect(items.len(), items.iter().copied())
}
