//! cuSPARSE's generic SpGEMM over its raw bindings, with 32-bit indices, on the default stream.

use std::fmt::{self, Display};
use std::marker::PhantomData;
use std::ptr::null_mut;

use cudarc::cusparse::sys::{self, cusparseSpGEMMAlg_t};

use super::Cusparse;
use super::pool::Buffer;
use super::raw::{Owned, check};
use super::sparse::{Sparse, describe};
use crate::Result;
use crate::float::Float;

#[derive(Clone, Copy, PartialEq)]
pub enum Algorithm {
    Default,
    /// The default, with this fraction of the main buffer that it asks for, which is an upper bound.
    DefaultWithin(f32),
    Alg2,
    /// Works on this fraction of the products at a time.
    Alg3(f32),
}

impl Algorithm {
    pub const ALL: [Self; 4] = [Self::Default, Self::Alg2, Self::Alg3(0.5), Self::Alg3(0.1)];
    /// Those that may take the least memory, however slow they are.
    pub const LEAN: [Self; 7] = [
        Self::DefaultWithin(0.25),
        Self::DefaultWithin(0.05),
        Self::DefaultWithin(0.01),
        Self::Alg2,
        Self::Alg3(0.1),
        Self::Alg3(0.01),
        Self::Alg3(0.001),
    ];
}

impl Display for Algorithm {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Default => write!(f, "DEFAULT"),
            Self::DefaultWithin(fraction) => write!(f, "DEFAULT({fraction})"),
            Self::Alg2 => write!(f, "ALG2"),
            Self::Alg3(fraction) => write!(f, "ALG3({fraction})"),
        }
    }
}

impl Cusparse {
    /// The finished product, and the most bytes of work buffers that were held at once.
    pub fn spgemm<T: Float>(
        &self,
        algorithm: Algorithm,
        a: &Sparse<T>,
        b: &Sparse<T>,
    ) -> Result<(Sparse<'_, T>, usize)> {
        let (pool, rows, cols) = (&self.pool, a.rows, b.cols);
        let row_offsets = pool.take((rows + 1) * size_of::<u32>())?;
        // SAFETY: the offsets have room for every row, and are kept beside the descriptor.
        let c = unsafe {
            describe::<T>([rows, cols, 0], [row_offsets.pointer(), null_mut(), null_mut()])?
        };
        // SAFETY: the destructor is that of an SpGEMM descriptor.
        let state = unsafe {
            Owned::new(
                "createDescr",
                |raw| sys::cusparseSpGEMM_createDescr(raw),
                sys::cusparseSpGEMM_destroyDescr,
            )?
        };
        let (id, fraction) = match algorithm {
            Algorithm::Default => (cusparseSpGEMMAlg_t::CUSPARSE_SPGEMM_DEFAULT, 1.0),
            Algorithm::DefaultWithin(fraction) => {
                (cusparseSpGEMMAlg_t::CUSPARSE_SPGEMM_DEFAULT, fraction)
            }
            Algorithm::Alg2 => (cusparseSpGEMMAlg_t::CUSPARSE_SPGEMM_ALG2, 1.0),
            Algorithm::Alg3(fraction) => (cusparseSpGEMMAlg_t::CUSPARSE_SPGEMM_ALG3, fraction),
        };
        let plain = sys::cusparseOperation_t::CUSPARSE_OPERATION_NON_TRANSPOSE;
        let (alpha, beta) = (T::one(), T::zero());

        // Every step takes the same eleven arguments first.
        macro_rules! step {
            ($function:ident $(, $argument:expr)*) => {
                check(stringify!($function), sys::$function(
                    self.handle.raw, plain, plain,
                    (&raw const alpha).cast(), a.descriptor.raw, b.descriptor.raw,
                    (&raw const beta).cast(), c.raw,
                    T::CUDA_TYPE, id, state.raw $(, $argument)*
                ))
            };
        }

        let (mut size1, mut size2, mut size3) = (0, 0, 0);
        let (mut c_rows, mut c_cols, mut nnz) = (0, 0, 0);
        // SAFETY: the steps come in the documented order on live descriptors of type `T`, with
        // `alpha` and `beta` on the host. A null buffer asks for a size; every other buffer has
        // the size that goes with it, and the first two stay taken until the copy has finished.
        let (arrays, scratch_bytes) = unsafe {
            step!(cusparseSpGEMM_workEstimation, &mut size1, null_mut())?;
            let buffer1 = pool.take(size1)?;
            step!(cusparseSpGEMM_workEstimation, &mut size1, buffer1.pointer())?;
            if id == cusparseSpGEMMAlg_t::CUSPARSE_SPGEMM_DEFAULT {
                step!(cusparseSpGEMM_compute, &mut size2, null_mut())?;
                size2 = (size2 as f64 * f64::from(fraction)) as usize;
            } else {
                step!(cusparseSpGEMM_estimateMemory, fraction, &mut size3, null_mut(), null_mut())?;
                let buffer3 = pool.take(size3)?;
                step!(
                    cusparseSpGEMM_estimateMemory,
                    fraction,
                    &mut size3,
                    buffer3.pointer(),
                    &mut size2
                )?;
            }
            let buffer2 = pool.take(size2)?;
            step!(cusparseSpGEMM_compute, &mut size2, buffer2.pointer())?;

            check(
                "SpMatGetSize",
                sys::cusparseSpMatGetSize(c.raw, &mut c_rows, &mut c_cols, &mut nnz),
            )?;
            let entries = usize::try_from(nnz)?;
            let arrays = [
                row_offsets,
                pool.take(entries * size_of::<u32>())?,
                pool.take(entries * size_of::<T>())?,
            ];
            let [row_offsets, columns, values] = arrays.each_ref().map(Buffer::pointer);
            check(
                "CsrSetPointers",
                sys::cusparseCsrSetPointers(c.raw, row_offsets, columns, values),
            )?;
            step!(cusparseSpGEMM_copy)?;
            pool.stream.synchronize()?;
            (arrays, buffer1.bytes() + buffer2.bytes().max(size3))
        };
        let product =
            Sparse { descriptor: c, rows, cols, nnz: nnz as usize, arrays, scalar: PhantomData };
        Ok((product, scratch_bytes))
    }
}
