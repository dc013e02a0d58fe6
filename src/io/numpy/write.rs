//! Writes NumPy's arrays, and a matrix as SciPy's CSR.

use std::io::{self, Write};

use num_complex::Complex;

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
    npz.add("data.npy", |member| {
        member.write_all(&npy_header(T::KIND, &[matrix.nnz()], false))?;
        let mut bytes = Vec::new();
        matrix.values().chunks(1 << 12).try_for_each(|values| {
            bytes.clear();
            values.iter().for_each(|&value| append_element(value, &mut bytes));
            member.write_all(&bytes)
        })
    })?;
    Ok(npz.finish()?)
}

/// What comes before the elements of an array of scalars. In Fortran's order those go column after
/// column.
pub(in crate::io) fn npy_header(kind: ScalarKind, shape: &[usize], fortran_order: bool) -> Vec<u8> {
    let description = match kind {
        ScalarKind::F32 => "<f4",
        ScalarKind::F64 => "<f8",
        ScalarKind::I32 => "<i4",
        ScalarKind::U32 => "<u4",
        ScalarKind::Bool => "|b1",
        ScalarKind::I64 => "<i8",
        ScalarKind::C64 => "<c8",
        ScalarKind::C128 => "<c16",
    };
    header(description, shape, fortran_order)
}

/// Appends a value as [`npy_header`] describes it.
#[inline]
pub(in crate::io) fn append_element<T: Scalar>(value: T, bytes: &mut Vec<u8>) {
    match T::KIND {
        ScalarKind::F32 => bytes.extend(cast::<T, f32>(value).to_le_bytes()),
        ScalarKind::F64 => bytes.extend(cast::<T, f64>(value).to_le_bytes()),
        ScalarKind::I32 => bytes.extend(cast::<T, i32>(value).to_le_bytes()),
        ScalarKind::U32 => bytes.extend(cast::<T, u32>(value).to_le_bytes()),
        ScalarKind::Bool => bytes.push(u8::from(value == T::ONE)),
        ScalarKind::I64 => bytes.extend(cast::<T, i64>(value).to_le_bytes()),
        ScalarKind::C64 => append_parts(cast::<T, Complex<f32>>(value), bytes),
        ScalarKind::C128 => append_parts(cast::<T, Complex<f64>>(value), bytes),
    }
}

fn append_parts<P: Scalar>(value: Complex<P>, bytes: &mut Vec<u8>) {
    append_element(value.re, bytes);
    append_element(value.im, bytes);
}

fn header(description: &str, shape: &[usize], fortran_order: bool) -> Vec<u8> {
    let sizes = Vec::from_iter(shape.iter().map(usize::to_string)).join(", ");
    let comma = if shape.len() == 1 { "," } else { "" };
    let order = if fortran_order { "True" } else { "False" };
    let text = format!(
        "{{'descr': '{description}', 'fortran_order': {order}, 'shape': ({sizes}{comma}), }}"
    );
    let prefix = NPY_MAGIC.len() + 4;
    let length = (prefix + text.len() + 1).next_multiple_of(ALIGNMENT) - prefix;
    let padded = format!("{text:0$}\n", length - 1);
    [NPY_MAGIC, &[1, 0], &(length as u16).to_le_bytes(), padded.as_bytes()].concat()
}

/// Adds an array of the type that NumPy calls `description`.
pub(super) fn add<const BYTES: usize>(
    npz: &mut Archive<impl Write>,
    name: &str,
    description: &str,
    shape: &[usize],
    elements: impl IntoIterator<Item = [u8; BYTES]>,
) -> io::Result<()> {
    npz.add(&format!("{name}.npy"), |member| {
        member.write_all(&header(description, shape, false))?;
        elements.into_iter().try_for_each(|element| member.write_all(&element))
    })
}
