//! A matrix from and to the arrays of compressed rows, on the device.
//!
//! Indices are copied in both directions, so no pattern that a kernel trusts is ever in memory that
//! a caller can write.

use crate::backend::{Binding, Item, Kernel, Variant, source};
use crate::host::{HostDense, HostMatrix, HostValues};
use crate::matrix::device_csr::DeviceCsr;
use crate::matrix::device_dense::DeviceDense;
use crate::matrix::roles::{A, ROW_SEARCH};
use crate::matrix::{Extent, Pattern};
use crate::pending::on_host;
use crate::primitives::cast::copy_cells;
use crate::primitives::{INTEGERS, LANES, convert};
use crate::resident::Resident;
use crate::runtime::{Job, Purpose};
use crate::value::by_kind;
use crate::{
    Context, Csr, CsrView, DenseMatrix, Error, Matrix, Pending, Result, ScalarKind, ValueType,
};

/// The words of `findings`.
const FINDINGS: [(&str, u32); 4] =
    [("BAD_OFFSET", 0), ("BAD_ORDER", 1), ("BAD_COLUMN", 2), ("LONGEST", 3)];

static VALIDATE: Kernel = Kernel {
    name: "validate",
    parameters: &[&[A.columns, "cols"]],
    bindings: &[&[Binding::write("findings", Item::AtomicWord)]],
    constants: &[&FINDINGS],
    sources: &[INTEGERS, ROW_SEARCH, source!("parts/validate")],
};

impl Context {
    /// [`Csr::new`] for vectors that are on the device, such as a caller's buffers. They are
    /// copied, and then the copy is validated there: a fault is an [`Error::InvalidMatrix`] that
    /// names its row.
    ///
    /// ```
    /// use wgsparse::{Context, Csr, Dense};
    ///
    /// let gpu = Context::open().wait()?;
    /// let row_offsets = gpu.upload_dense(&Dense::new(3, 1, vec![0, 0, 2])?)?;
    /// let columns = gpu.upload_dense(&Dense::new(2, 1, vec![0, 2])?)?;
    /// let values = gpu.upload_dense(&Dense::new(2, 1, vec![4, 5])?)?;
    /// let a = gpu.matrix_from_parts(2, 3, &row_offsets, &columns, &values).wait()?;
    /// assert_eq!(a.download().wait()?, Csr::from_triplets(2, 3, [(1, 0, 4), (1, 2, 5)])?);
    /// assert!(gpu.matrix_from_parts(2, 2, &row_offsets, &columns, &values).wait().is_err());
    /// # Ok::<(), wgsparse::Error>(())
    /// ```
    pub fn matrix_from_parts<'a, T: ValueType>(
        &'a self,
        rows: usize,
        cols: usize,
        row_offsets: &'a DenseMatrix<u32>,
        columns: &'a DenseMatrix<u32>,
        values: &'a DenseMatrix<T>,
    ) -> Pending<'a, Matrix<T>> {
        Pending::new(async move {
            let indices = self.engine.with(&row_offsets.resident.with(&columns.resident)?)?;
            let all = indices.with(&values.resident)?;
            Csr::<bool>::check_shape(rows as u64, cols as u64)?;
            let nnz = columns.rows();
            Error::check_shape("vector of row offsets", row_offsets.shape(), (rows + 1, 1))?;
            Error::check_shape("vector of columns", columns.shape(), (nnz, 1))?;
            Error::check_shape("vector of values", values.shape(), (nnz, 1))?;
            let (device, (((), (row_offsets, columns)), values)) = match all {
                Resident::Host(((_, (row_offsets, columns)), values)) => {
                    let lists = [row_offsets, columns, values].map(|list| list.values.snapshot());
                    return Matrix::from_host(move || validated((rows, cols), lists)).await;
                }
                Resident::Device(device, vectors) => (device, vectors),
            };

            let job = &mut Job::new(&device);
            let (shape, entries) =
                ((rows as u32, cols as u32), Extent { total: nnz as u64, greatest: 0 });
            let a = DeviceCsr::allocate(job, values.kind, shape, entries, Purpose::Result)?;
            let [own_offsets, own_columns] = index_vectors(&a);
            copy_cells(job, &row_offsets, &own_offsets)?;
            copy_cells(job, &columns, &own_columns)?;
            copy_cells(job, &values, &DeviceDense::vector(a.kind, &a.values, a.nnz))?;
            let longest_row = validate(job, &a).await?;
            Ok(Matrix::new(&device, DeviceCsr { longest_row, ..a }))
        })
    }
}

impl<T: ValueType> Matrix<T> {
    /// The row offsets and the columns, as in a [`Csr`] whatever the format, in vectors on the
    /// device. They are copies, so writing them cannot make this matrix invalid.
    /// [`Matrix::values`] is the third part.
    #[doc(alias = "row_offsets", alias = "columns")]
    pub fn pattern(&self) -> Pending<'_, (DenseMatrix<u32>, DenseMatrix<u32>)> {
        Pending::new(async {
            let (device, a) = match self.resident.clone() {
                Resident::Host(a) => {
                    let Pattern { row_offsets, columns, .. } =
                        on_host(move || a.to_sparse()).await?.pattern;
                    let lists = [row_offsets, columns].map(|list| HostDense {
                        shape: (list.len(), 1),
                        values: HostValues::new(list),
                    });
                    return Ok(lists.map(|list| DenseMatrix::of(Resident::Host(list))).into());
                }
                Resident::Device(device, a) => (device, a),
            };
            let job = &mut Job::new(&device);
            let [row_offsets, columns] = index_vectors(&convert::sparse(job, &a).await?);
            let mut copy = |vector: DeviceDense| -> Result<_> {
                let copy = vector.like(job, Purpose::Result)?;
                copy_cells(job, &vector, &copy)?;
                Ok(DenseMatrix::new(&device, copy))
            };
            let copies = (copy(row_offsets)?, copy(columns)?);
            job.finish().await?;
            Ok(copies)
        })
    }
}

/// The host's matrix of these row offsets, columns and values.
fn validated((rows, cols): (usize, usize), lists: [HostValues; 3]) -> Result<HostMatrix> {
    let [row_offsets, columns, values] = lists;
    let (row_offsets, columns) = (row_offsets.get::<u32>()?, columns.get::<u32>()?);
    by_kind!(values.kind, T => {
        CsrView::new(rows, cols, &row_offsets, &columns, &values.get::<T>()?)?.check_canonical()?
    });
    Ok(HostMatrix::sparse(Pattern { cols, row_offsets, columns }, values))
}

/// The row offsets and the columns, where they lie in the pattern.
fn index_vectors(a: &DeviceCsr) -> [DeviceDense; 2] {
    [(0, a.rows + 1), (a.first_column(), a.nnz)].map(|(first, length)| DeviceDense {
        first,
        ..DeviceDense::vector(ScalarKind::U32, &a.pattern, length)
    })
}

/// The length of the longest row, if the pattern is valid. Finishes the job's commands so far.
async fn validate(job: &mut Job, a: &DeviceCsr) -> Result<u32> {
    let findings = job.zeroed_words(FINDINGS.len() as u32)?;
    let arguments = a.arguments().word("cols", a.cols).buffer("findings", &findings);
    job.launch_lanes(&Variant::new(&VALIDATE, LANES), a.nnz.max(a.rows + 1), &arguments)?;
    let words = job.read_now(&findings, FINDINGS.len() as u32).await?;
    let [bad_offset, bad_order, bad_column, longest] =
        FINDINGS.map(|(_, word)| words[word as usize]);
    // The first row at fault has the greatest complement.
    let bad_entry = bad_order.max(bad_column);
    Err(Error::InvalidMatrix(if bad_offset != 0 {
        format!(
            "row {} has a bad offset: row offsets must go from 0 to {} and never fall",
            !bad_offset, a.nnz
        )
    } else if bad_entry == 0 {
        return Ok(longest);
    } else if bad_entry == bad_column {
        format!("row {} has a column that is not below {}", !bad_entry, a.cols)
    } else {
        format!("row {} has columns that are not sorted and distinct", !bad_entry)
    }))
}

#[cfg(test)]
pub(crate) fn variants() -> Vec<Variant> {
    vec![Variant::new(&VALIDATE, LANES)]
}
