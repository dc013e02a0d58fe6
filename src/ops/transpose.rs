//! The transpose: a stable sort of the entries by column.

use crate::backend::{Binding, Item, Kernel, Variant, source};
use crate::matrix::Extent;
use crate::matrix::device_csr::DeviceCsr;
use crate::matrix::device_matrix::{Cells, DeviceMatrix, Rows};
use crate::matrix::roles::{A, BITMAP, C, ROW_NUMBER, ROW_NUMBERS, ROW_SEARCH};
use crate::primitives::convert::{rows_of_keys, sparse_of_keys};
use crate::primitives::kept::KEPT;
use crate::primitives::sort::{Sorted, sort};
use crate::primitives::{INTEGERS, LANES};
use crate::resident::Resident;
use crate::runtime::{Arguments, Job, Lease, Purpose};
use crate::{Expression, Matrix, Pending, Result, ValueType};

static GATHER: Kernel = Kernel {
    name: "transpose_gather",
    parameters: &[&[C.columns]],
    bindings: &[&A.read(), &C.write(), &[Binding::read("origins", Item::Word)]],
    constants: &[],
    sources: &[INTEGERS, ROW_SEARCH, ROW_NUMBER, source!("transpose/gather")],
};

static CELLS: Kernel = Kernel {
    name: "transpose_cells",
    parameters: &[&["rows", "cols", "has_bitmap"]],
    bindings: &[&[A.read()[1], C.write()[1], Binding::read("bitmap", Item::Word)]],
    constants: &[],
    sources: &[INTEGERS, KEPT, source!("transpose/cells")],
};

impl<T: ValueType> Matrix<T> {
    /// The transpose, as a matrix of its own in the same format. [`Matrix::t`] makes one for a
    /// single product.
    pub fn transpose(&self) -> Pending<'_, Matrix<T>> {
        Pending::new(async {
            match self.resident.clone() {
                Resident::Host(a) => Matrix::from_host(move || a.transposed()).await,
                Resident::Device(device, a) => {
                    let job = &mut Job::new(&device);
                    Ok(Matrix::new(&device, transpose_any(job, &a, Purpose::Result).await?))
                }
            }
        })
    }

    /// The [`transpose`](Matrix::transpose), with the conjugate of each complex value. [`Matrix::h`]
    /// makes one for a single product.
    #[doc(alias = "adjoint")]
    pub fn conjugate_transpose(&self) -> Pending<'_, Matrix<T>> {
        Pending::new(async {
            let transposed = self.transpose().await?;
            match self.kind().is_complex() {
                true => transposed.map(Expression::conjugate(), None).await,
                false => Ok(transposed),
            }
        })
    }
}

/// The transpose in the same format, finished.
pub(crate) async fn transpose_any(
    job: &mut Job,
    a: &DeviceMatrix,
    purpose: Purpose,
) -> Result<DeviceMatrix> {
    Ok(match a {
        DeviceMatrix::Rows(a) if a.numbering.is_some() => {
            hypersparse_transpose(job, a, purpose).await?.into()
        }
        DeviceMatrix::Rows(a) => transpose(job, &a.csr, purpose).await?.into(),
        DeviceMatrix::Cells(a) => DeviceMatrix::Cells(transpose_cells(job, a, purpose).await?),
    })
}

async fn transpose(job: &mut Job, a: &DeviceCsr, purpose: Purpose) -> Result<DeviceCsr> {
    DeviceCsr::sizes(&job.device, a.kind, a.cols, a.nnz.into())?;
    let sorted = sort(job, &a.pattern, a.first_column(), a.nnz, a.cols)?;
    let c = sparse_of_keys(job, &sorted.keys, a.kind, (a.cols, a.rows), a.nnz, purpose).await?;
    gather(job, a, None, &sorted, &c).await?;
    Ok(c)
}

/// The transpose of a sparse or hypersparse matrix, in memory that does not depend on its columns.
pub(crate) async fn hypersparse_transpose(
    job: &mut Job,
    a: &Rows,
    purpose: Purpose,
) -> Result<Rows> {
    let csr = &a.csr;
    let sorted = sort(job, &csr.pattern, csr.first_column(), csr.nnz, csr.cols)?;
    let entries = Extent { total: csr.nnz.into(), greatest: csr.rows.min(csr.nnz) };
    let shape = (csr.cols, a.rows());
    let c = rows_of_keys(job, &sorted.keys, csr.kind, shape, entries, purpose).await?;
    gather(job, csr, a.row_numbers(), &sorted, &c.csr).await?;
    Ok(c)
}

async fn gather(
    job: &mut Job,
    a: &DeviceCsr,
    numbers: Option<&Lease>,
    sorted: &Sorted,
    c: &DeviceCsr,
) -> Result<()> {
    let arguments = (c.bind(&C, a.arguments()).buffer("origins", &sorted.origins)).optional(
        ROW_NUMBERS,
        numbers,
        &a.pattern,
    );
    job.launch_lanes(&Variant::new(&GATHER, LANES).scalar(a.kind), a.nnz, &arguments)?;
    job.finish().await
}

async fn transpose_cells(job: &mut Job, a: &Cells, purpose: Purpose) -> Result<Cells> {
    let c = Cells::allocate(job, a.kind, (a.cols, a.rows), a.nnz, a.bitmap.is_some(), purpose)?;
    let unused = job.scratch_words(1u32)?;
    let arguments = (Arguments::default().word("rows", a.rows).word("cols", a.cols))
        .buffer(A.values, &a.values)
        .buffer(C.values, &c.values)
        .buffer("kept", c.bitmap.as_ref().unwrap_or(&unused))
        .optional(BITMAP, a.bitmap.as_ref(), &a.values);
    job.launch_lanes(&Variant::new(&CELLS, LANES).scalar(a.kind), a.rows * a.cols, &arguments)?;
    job.finish().await?;
    Ok(c)
}

pub(crate) fn variants(kind: crate::ScalarKind) -> Vec<Variant> {
    vec![Variant::new(&CELLS, LANES).scalar(kind), Variant::new(&GATHER, LANES).scalar(kind)]
}
