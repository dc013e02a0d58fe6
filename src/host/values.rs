//! The values of a matrix on the host context.

use std::any::Any;
use std::sync::Arc;

use parking_lot::Mutex;

use crate::allocate::try_with_capacity;
use crate::value::scalar::convert;
use crate::value::{Element, by_kind};
use crate::{Array, Error, Result, Scalar, ScalarKind};

/// A list of values of any scalar. Clones share it, as they share a buffer on a device.
///
/// A step replaces the whole list, so work that has taken the old one goes on undisturbed.
#[derive(Clone)]
pub(crate) struct HostValues {
    pub kind: ScalarKind,
    /// An [`Array`] of that scalar.
    list: Arc<Mutex<Arc<dyn Any + Send + Sync>>>,
}

impl HostValues {
    pub(crate) fn new<T: Scalar>(list: Array<T>) -> Self {
        Self { kind: T::KIND, list: Arc::new(Mutex::new(Arc::new(list))) }
    }

    pub(crate) fn get<T: Scalar>(&self) -> Result<Array<T>> {
        let wrong = Error::WrongScalar { what: "matrix", found: self.kind, wanted: T::KIND };
        self.list.lock().downcast_ref().cloned().ok_or(wrong)
    }

    /// Takes over the values of another list of the same scalar and length.
    pub(crate) fn assign(&self, other: &Self) {
        let list = other.list.lock().clone();
        *self.list.lock() = list;
    }

    /// The values as they are now, which no step that writes these will change.
    pub(crate) fn snapshot(&self) -> Self {
        Self { kind: self.kind, list: Arc::new(Mutex::new(self.list.lock().clone())) }
    }

    /// Whether the two have the same list in memory.
    pub(crate) fn is_same(&self, other: &Self) -> bool {
        by_kind!(self.kind, T => match (self.get::<T>(), other.get::<T>()) {
            (Ok(own), Ok(others)) => own.is_same(&others),
            _ => false,
        })
    }

    /// Whether a write to either changes both.
    pub(crate) fn is_shared_with(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.list, &other.list)
    }

    /// Refuses to write these values while also reading them, as a device does.
    pub(crate) fn check_apart<'a>(&self, read: impl IntoIterator<Item = &'a Self>) -> Result<()> {
        match read.into_iter().any(|read| self.is_shared_with(read)) {
            true => Err(Error::shared_output()),
            false => Ok(()),
        }
    }

    pub(crate) fn conjugated(&self) -> Result<Self> {
        by_kind!(self.kind, T => {
            let values = self.get::<T>()?;
            let mut conjugates = try_with_capacity(values.len())?;
            conjugates.extend(values.iter().map(|value| value.conjugate()));
            Ok(Self::new(conjugates.into()))
        })
    }

    pub(crate) fn cast(&self, kind: ScalarKind) -> Result<Self> {
        if kind == self.kind {
            return Ok(self.snapshot());
        }
        by_kind!(self.kind, T => {
            let values = self.get::<T>()?;
            by_kind!(kind, U => {
                let mut converted = try_with_capacity(values.len())?;
                converted.extend(values.iter().map(|&value| convert::<T, U>(value)));
                Ok(Self::new(converted.into()))
            })
        })
    }
}
