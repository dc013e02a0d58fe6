//! Keeps each row's best entries, with the sieve of a product.

use super::matmul::sieve::Sieve;
use crate::primitives::convert;
use crate::pruning::Pruning;
use crate::resident::Resident;
use crate::runtime::{Job, Purpose};
use crate::value::by_kind;
use crate::{Matrix, Pending, Result, ValueType, reference};

impl<T: ValueType> Matrix<T> {
    /// Each row's `k` largest entries, in the format that [`Matrix::select`] gives. As in a product's
    /// [`top_k`](crate::Matmul::top_k), ties go to the lower column, NaN is dropped, and complex values
    /// are refused.
    ///
    /// ```
    /// use wgsparse::{Context, Csr};
    ///
    /// let gpu = Context::open().wait()?;
    /// let a = gpu.upload(&Csr::from_triplets(1, 4, [(0, 0, 3), (0, 1, -1), (0, 3, 7)])?)?;
    /// assert_eq!(a.top_k(2).wait()?.download().wait()?.values(), [3, 7]);
    /// assert_eq!(a.bottom_k(1).wait()?.download().wait()?.values(), [-1]);
    /// # Ok::<(), wgsparse::Error>(())
    /// ```
    #[doc(alias = "largest", alias = "prune")]
    pub fn top_k(&self, k: usize) -> Pending<'_, Matrix<T>> {
        Pending::new(self.best(k, false))
    }

    /// [`Matrix::top_k`] of the smallest entries.
    #[doc(alias = "smallest")]
    pub fn bottom_k(&self, k: usize) -> Pending<'_, Matrix<T>> {
        Pending::new(self.best(k, true))
    }

    async fn best(&self, k: usize, keeps_least: bool) -> Result<Self> {
        self.kind().check_order("top-k")?;
        match self.resident.clone() {
            Resident::Host(a) => {
                Matrix::from_host(move || {
                    by_kind!(a.kind(), U => {
                        let best = if keeps_least { reference::bottom_k } else { reference::top_k };
                        Ok(a.with_rows(&best(&a.stored_rows::<U>()?, k)?))
                    })
                })
                .await
            }
            Resident::Device(device, a) => {
                let (job, pruning) = (&mut Job::new(&device), Pruning::default().with_top_k(k));
                let a = convert::rows(job, &a).await?;
                let sieve = Sieve { pruning, keeps_least, mask: None, row_numbers: None };
                let kept = sieve.apply(job, a.csr.clone(), 0, Purpose::Result).await?;
                Ok(Matrix::new(&device, a.with(kept)))
            }
        }
    }
}
