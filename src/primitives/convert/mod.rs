//! Conversions between the formats.

pub(crate) mod cells;
mod directory;
pub(crate) mod hypersparse;
mod keys;

pub(crate) use cells::{fill, scatter, scatter_with};
pub(crate) use directory::{Keys, Slots, onto_stored_rows};
pub(crate) use hypersparse::copy_entries;
pub(crate) use keys::{KEYS_BELOW, of_keys, rows_of_keys, sparse_of_keys};

use crate::Result;
use crate::matrix::device_csr::DeviceCsr;
use crate::matrix::device_dense::DeviceDense;
use crate::matrix::device_matrix::{DeviceMatrix, Rows};
use crate::primitives::origins::{gather, numbered};
use crate::runtime::{Job, Purpose};

/// The matrix as it is if it is sparse or hypersparse, else a sparse copy.
pub(crate) async fn rows(job: &mut Job, matrix: &DeviceMatrix) -> Result<Rows> {
    match matrix {
        DeviceMatrix::Rows(rows) => Ok(rows.clone()),
        DeviceMatrix::Cells(cells) => Ok(cells::to_sparse(job, cells).await?.into()),
    }
}

/// The matrix as it is if it is sparse, else a sparse copy.
pub(crate) async fn sparse(job: &mut Job, matrix: &DeviceMatrix) -> Result<DeviceCsr> {
    match rows(job, matrix).await? {
        Rows { csr, numbering: None } => Ok(csr),
        Rows { csr, numbering: Some(numbering) } => hypersparse::to_sparse(job, &csr, &numbering),
    }
}

/// [`sparse`] for a step, which has to see the matrix's values change. The pattern is finished, and
/// all that stays in the job is the gather of a bitmap's values.
pub(crate) async fn sparse_view(job: &mut Job, matrix: &DeviceMatrix) -> Result<DeviceCsr> {
    let own = matrix.entry_values();
    let source = if own.is_some() { matrix.clone() } else { numbered(job, matrix)? };
    let a = sparse(job, &source).await?;
    job.flush().await?;
    let DeviceDense { kind, values, .. } = match own {
        Some(own) => own,
        None => gather(job, &matrix.values(), (&a.values, a.nnz), Purpose::Operand)?,
    };
    Ok(DeviceCsr { kind, values, ..a })
}

pub(crate) fn variants(kind: crate::ScalarKind) -> Vec<crate::backend::Variant> {
    [cells::variants(kind), directory::variants(), hypersparse::variants(), keys::variants()]
        .concat()
}
