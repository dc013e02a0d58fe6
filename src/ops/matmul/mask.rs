//! The mask of a product, as a caller gives it.

use crate::Matrix;
use crate::host::HostMask;
use crate::matrix::device_matrix::DeviceMatrix;
use crate::resident::{Resident, ResidentMatrix};

/// The places where a product may have entries, for [`Matmul::mask`](crate::Matmul::mask). Made from
/// a matrix of any scalar and format, it allows the places of that matrix's entries, zeros too.
#[derive(Clone, Copy)]
#[must_use]
pub struct Mask<'a> {
    pub(super) matrix: &'a ResidentMatrix,
    pub(super) by_value: bool,
    pub(super) is_complement: bool,
}

impl<'a, T> From<&'a Matrix<T>> for Mask<'a> {
    fn from(matrix: &'a Matrix<T>) -> Self {
        Self { matrix: &matrix.resident, by_value: false, is_complement: false }
    }
}

impl Mask<'_> {
    /// Treats the matrix's zeros as absent.
    pub fn by_value(self) -> Self {
        Self { by_value: true, ..self }
    }

    /// Allows the places that the matrix lacks instead. A second call changes nothing.
    pub fn complement(self) -> Self {
        Self { is_complement: true, ..self }
    }

    pub(super) fn resident(self) -> Resident<HostMask, DeviceMask> {
        let Self { by_value, is_complement, .. } = self;
        match self.matrix.clone() {
            Resident::Host(matrix) => Resident::Host(HostMask { matrix, by_value, is_complement }),
            Resident::Device(device, matrix) => {
                Resident::Device(device, DeviceMask { matrix, by_value, is_complement })
            }
        }
    }
}

#[derive(Clone)]
pub(super) struct DeviceMask {
    pub matrix: DeviceMatrix,
    pub by_value: bool,
    pub is_complement: bool,
}

impl std::fmt::Debug for Mask<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Mask")
            .field("by_value", &self.by_value)
            .field("is_complement", &self.is_complement)
            .finish_non_exhaustive()
    }
}
