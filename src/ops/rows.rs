//! Some rows of a matrix, by a range or a list.

use std::ops::Range;

use crate::allocate::try_copy;
use crate::backend::{Binding, Item, Kernel, Variant, source};
use crate::host::HostMatrix;
use crate::matrix::device_csr::DeviceCsr;
use crate::matrix::device_matrix::{DeviceMatrix, RowNumbers, Rows};
use crate::matrix::roles::{A, B, C, NUMBERED_RIGHT, ROW_SEARCH};
use crate::primitives::cast::cast;
use crate::primitives::copy::copy;
use crate::primitives::scan::Scan;
use crate::primitives::{LANES, convert, stack};
use crate::resident::Resident;
use crate::runtime::{Arguments, Job, Purpose, download};
use crate::value::by_kind;
use crate::{Error, Matrix, Pending, Result, ValueType, reference};

static FIND: Kernel = Kernel {
    name: "rows_find",
    parameters: &[&["rows"]],
    bindings: &[&[
        Binding::read("listed", Item::Word),
        Binding::write("starts", Item::Word),
        Binding::write("counts", Item::Word),
    ]],
    constants: &[],
    sources: &[NUMBERED_RIGHT, source!("rows/find")],
};

static TAKE: Kernel = Kernel {
    name: "rows_take",
    parameters: &[&[B.columns, C.columns]],
    bindings: &[&B.read(), &C.write(), &[Binding::read("starts", Item::Word)]],
    constants: &[],
    sources: &[ROW_SEARCH, source!("rows/take")],
};

impl<T: ValueType> Matrix<T> {
    /// A copy of some consecutive rows. It is hypersparse if this matrix is, and else sparse.
    ///
    /// ```
    /// use wgsparse::{Context, Csr};
    ///
    /// let a = Context::open().wait()?.upload(&Csr::from_triplets(3, 1, [(0, 0, 4), (1, 0, 5), (2, 0, 6)])?)?;
    /// assert_eq!(a.slice_rows(1..3).wait()?.download().wait()?.values(), [5, 6]);
    /// assert_eq!(a.take_rows(&[2, 0, 2]).wait()?.download().wait()?.values(), [6, 4, 6]);
    /// # Ok::<(), wgsparse::Error>(())
    /// ```
    pub fn slice_rows(&self, rows: Range<usize>) -> Pending<'_, Matrix<T>> {
        Pending::new(async move {
            Error::check_row_range(&rows, self.rows())?;
            let rows = rows.start as u32..rows.end as u32;
            match self.resident.clone() {
                Resident::Host(a) => Matrix::from_host(move || slice_on_host(&a, rows)).await,
                Resident::Device(device, a) => {
                    Ok(Matrix::new(&device, slice(&mut Job::new(&device), &a, rows).await?))
                }
            }
        })
    }

    /// A sparse copy of the listed rows in that order, each as often as it is listed.
    #[doc(alias = "extract", alias = "gather")]
    pub fn take_rows<'a>(&'a self, rows: &'a [u32]) -> Pending<'a, Matrix<T>> {
        Pending::new(async move {
            Error::check_listed_rows(rows, self.rows())?;
            match self.resident.clone() {
                Resident::Host(a) => {
                    let rows = try_copy(rows)?;
                    Matrix::from_host(move || take_on_host(&a, &rows)).await
                }
                Resident::Device(device, a) => {
                    Ok(Matrix::new(&device, take(&mut Job::new(&device), &a, rows).await?))
                }
            }
        })
    }
}

/// Which of a hypersparse matrix's stored rows lie in a range, and their numbers within it.
fn renumbered(numbers: &[u32], rows: &Range<u32>) -> Result<(Range<usize>, Vec<u32>)> {
    let [start, end] =
        [rows.start, rows.end].map(|row| numbers.partition_point(|&number| number < row));
    let mut within = try_copy(&numbers[start..end])?;
    within.iter_mut().for_each(|number| *number -= rows.start);
    Ok((start..end, within))
}

pub(super) fn take_on_host(a: &HostMatrix, rows: &[u32]) -> Result<HostMatrix> {
    let stored = rows.iter().map(|&row| a.stored_row(row));
    by_kind!(a.kind(), T => Ok((&reference::taken_rows(&a.stored_rows::<T>()?, stored)?).into()))
}

pub(super) fn slice_on_host(a: &HostMatrix, rows: Range<u32>) -> Result<HostMatrix> {
    let (stored, row_numbers) = match &a.row_numbers {
        Some(numbers) => {
            renumbered(numbers, &rows).map(|(stored, numbers)| (stored, Some(numbers.into())))?
        }
        None => (rows.start as usize..rows.end as usize, None),
    };
    let slice = by_kind!(a.kind(), T => a.with_rows(&a.stored_rows::<T>()?.slice_rows(stored)?));
    Ok(HostMatrix { rows: rows.len(), row_numbers, ..slice })
}

pub(super) async fn slice(
    job: &mut Job,
    a: &DeviceMatrix,
    rows: Range<u32>,
) -> Result<DeviceMatrix> {
    let a = convert::rows(job, a).await?;
    let (stored, numbering) = match a.row_numbers() {
        Some(numbers) => {
            let numbers: Vec<u32> = download(&job.device, numbers, 0, a.csr.rows).await?;
            let (stored, numbers) = renumbered(&numbers, &rows)?;
            let numbering = RowNumbers::upload(job, rows.end - rows.start, &numbers)?;
            (stored.start as u32..stored.end as u32, Some(numbering))
        }
        None => (rows, None),
    };
    let csr = stack::slice_rows(job, &a.csr, stored).await?;
    let is_shared = csr.is_same(&a.csr);
    let mut slice = Rows { csr, numbering }.into();
    if is_shared {
        slice = cast(job, &slice, a.csr.kind, Purpose::Result)?;
    }
    job.finish().await?;
    Ok(slice)
}

pub(super) async fn take(job: &mut Job, a: &DeviceMatrix, list: &[u32]) -> Result<DeviceCsr> {
    let (a, rows) = (convert::rows(job, a).await?, list.len() as u32);
    DeviceCsr::sizes(&job.device, a.csr.kind, rows, 0)?;
    let (listed, starts) = (job.scratch_words(rows)?, job.scratch_words(rows)?);
    let (counts, offsets) = (job.scratch_words(rows)?, job.scratch_words(rows + 1)?);
    job.device.write(&listed, 0, bytemuck::cast_slice(list))?;
    let arguments = (a.bind_right(Arguments::default()).word("rows", rows))
        .buffer("listed", &listed)
        .buffer("starts", &starts)
        .buffer("counts", &counts);
    job.launch_lanes(&Variant::new(&FIND, LANES), rows, &arguments)?;
    let scan = Scan::reduce(job, &counts, rows)?;
    let entries = scan.extent(job).await?;
    let c = DeviceCsr::allocate(job, a.csr.kind, (rows, a.csr.cols), entries, Purpose::Result)?;
    scan.write(job, &offsets)?;
    copy(job, (&offsets, 0), (&c.pattern, 0), rows + 1, 0)?;
    let arguments = c.bind(&C, arguments).buffer(A.pattern, &offsets).word("entries", c.nnz);
    job.launch_lanes(&Variant::new(&TAKE, LANES).scalar(c.kind), c.nnz, &arguments)?;
    job.finish().await?;
    Ok(c)
}

pub(super) fn variants(kind: crate::ScalarKind) -> Vec<Variant> {
    vec![Variant::new(&FIND, LANES), Variant::new(&TAKE, LANES).scalar(kind)]
}
