//! Writes a matrix as SciPy's CSR.

use std::io::{self, Write};

use super::NPY_MAGIC;
use super::archive::Archive;
use crate::io::cast;
use crate::{Csr, Result, Scalar, ScalarKind};

/// NumPy starts an array's elements at a multiple of this many bytes.
const ALIGNMENT: usize = 64;

/// Writes a matrix as a compressed `.npz`, which `scipy.sparse.load_npz` reads as a `csr_array` of
/// the same type. The sink needs no buffering or seeking.
///
/// ```
/// use wgsparse::{Csr, io};
///
/// let a = Csr::from_triplets(2, 3, [(0, 2, 0.5f32)])?;
/// let mut file = Vec::new();
/// io::write_npz_to(&mut file, &a)?;
/// assert_eq!(io::read_from(file.as_slice())?, a);
/// # Ok::<(), wgsparse::Error>(())
/// ```
pub fn write_npz_to<T: Scalar>(sink: impl Write, matrix: &Csr<T>) -> Result<()> {
    let mut npz = Archive::new(sink);
    let shape = [matrix.rows() as i64, matrix.cols() as i64];
    add(&mut npz, "format", "|S3", &[], [*b"csr"])?;
    add(&mut npz, "_is_array", "|b1", &[], [[1]])?;
    add(&mut npz, "shape", "<i8", &[2], shape.map(i64::to_le_bytes))?;
    // SciPy's indices are signed.
    let narrow = i32::try_from(matrix.rows().max(matrix.cols()).max(matrix.nnz())).is_ok();
    for (name, indices) in [("indptr", matrix.row_offsets()), ("indices", matrix.columns())] {
        let (shape, indices) = (&[indices.len()], indices.iter().copied());
        if narrow {
            add(&mut npz, name, "<i4", shape, indices.map(u32::to_le_bytes))?;
        } else {
            add(&mut npz, name, "<i8", shape, indices.map(i64::from).map(i64::to_le_bytes))?;
        }
    }
    let (shape, values) = (&[matrix.nnz()], matrix.values().iter().copied());
    match T::KIND {
        ScalarKind::F32 => {
            add(&mut npz, "data", "<f4", shape, values.map(cast).map(f32::to_le_bytes))
        }
        ScalarKind::F64 => {
            add(&mut npz, "data", "<f8", shape, values.map(cast).map(f64::to_le_bytes))
        }
        ScalarKind::I32 => {
            add(&mut npz, "data", "<i4", shape, values.map(cast).map(i32::to_le_bytes))
        }
        ScalarKind::U32 => {
            add(&mut npz, "data", "<u4", shape, values.map(cast).map(u32::to_le_bytes))
        }
        ScalarKind::Bool => {
            add(&mut npz, "data", "|b1", shape, values.map(|v| [u8::from(v == T::ONE)]))
        }
    }?;
    Ok(npz.finish()?)
}

/// Adds an array of the type that NumPy calls `description`.
pub(super) fn add<const BYTES: usize>(
    npz: &mut Archive<impl Write>,
    name: &str,
    description: &str,
    shape: &[usize],
    elements: impl IntoIterator<Item = [u8; BYTES]>,
) -> io::Result<()> {
    let shape: String = shape.iter().map(|size| format!("{size},")).collect();
    let header =
        format!("{{'descr': '{description}', 'fortran_order': False, 'shape': ({shape})}}");
    let prefix = NPY_MAGIC.len() + 4;
    let length = (prefix + header.len() + 1).next_multiple_of(ALIGNMENT) - prefix;
    npz.add(&format!("{name}.npy"), |member| {
        member.write_all(&[NPY_MAGIC, &[1, 0], &(length as u16).to_le_bytes()].concat())?;
        writeln!(member, "{header:0$}", length - 1)?;
        elements.into_iter().try_for_each(|element| member.write_all(&element))
    })
}
