//! The plan of a product.

use std::marker::PhantomData;

use super::device_plan::unplannable;
use super::request::{HostMatmul, Matmul, Source};
use crate::host::{HostMask, HostMatrix, HostOperand};
use crate::ops::plan::{HostRefill, Refill};
use crate::pending::on_host;
use crate::resident::Resident;
use crate::{Matrix, Pending, Result, Step, ValueType};

/// A product whose pattern is known, from [`Matmul::plan`]. It holds the patterns of the operands
/// and the result, and its lists of work, but no values.
pub struct Plan<T> {
    refill: Refill,
    scalar: PhantomData<T>,
}

impl<T: ValueType> Plan<T> {
    /// The step that writes to `c`, and so to its clones, the product of the values that `a` and `b`
    /// hold when it runs. They are the matrices themselves: the plan remembers any transpose
    /// or conjugate transpose.
    ///
    /// Each of the three must have the format and the pattern that it was planned with, or the error
    /// is [`Error::WrongPattern`](crate::Error::WrongPattern). A pattern in a buffer of its own is compared on the device, here
    /// and not when the step runs. `c` cannot keep its values in an operand's buffer.
    pub fn refill(&self, a: &Matrix<T>, b: &Matrix<T>, c: &mut Matrix<T>) -> Pending<'_, Step> {
        self.refill.step(&[a, b], c)
    }
}

impl<T> std::fmt::Debug for Plan<T> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Plan").finish_non_exhaustive()
    }
}

impl<'a, T: ValueType> Matmul<'a, T> {
    /// The result, with a plan that repeats the product for other values. A mask is read only now.
    /// A top-k, a threshold or a left operand on the host is an [`Error::InvalidArgument`](crate::Error::InvalidArgument).
    ///
    /// ```
    /// use wgsparse::{Context, Csr};
    ///
    /// let gpu = Context::open().wait()?;
    /// let a = gpu.upload(&Csr::from_triplets(1, 2, [(0, 0, 1), (0, 1, 2)])?)?;
    /// let (plan, mut c) = a.matmul(a.t()).plan().wait()?;
    /// assert_eq!(c.download().wait()?.values(), [5]);
    ///
    /// let b = a.map("a * b", 10).wait()?;
    /// let step = plan.refill(&a, &b, &mut c).wait()?;
    /// gpu.run([&step]).wait()?;
    /// assert_eq!(c.download().wait()?.values(), [50]);
    /// # Ok::<(), wgsparse::Error>(())
    /// ```
    #[doc(alias = "symbolic", alias = "reuse")]
    pub fn plan(self) -> Pending<'a, (Plan<T>, Matrix<T>)> {
        Pending::new(async move {
            let is_resident = matches!(self.left, Source::Resident(_));
            let is_plannable = is_resident && !self.options.pruning.is_by_value();
            let (refill, c) = match self.checked()? {
                _ if !is_plannable => return Err(unplannable()),
                Resident::Host(matmul) => {
                    let (refill, c) = on_host(move || plan_on_host(matmul)).await?;
                    (Resident::Host(refill), Resident::Host(c))
                }
                Resident::Device(device, matmul) => {
                    let (refill, c) = matmul.plan().await?;
                    (Resident::Device(device.clone(), refill), Resident::Device(device, c))
                }
            };
            Ok((Plan { refill: Refill(refill), scalar: PhantomData }, Matrix::of(c)))
        })
    }
}

/// A refill is the product under the mask of its first result, which needs no counting or sorting.
fn plan_on_host(matmul: HostMatmul) -> Result<(HostRefill, HostMatrix)> {
    let c = matmul.prepare()?.whole()?;
    let ([a, b], options) = (&matmul.operands, matmul.options);
    let mask = Some(HostMask { matrix: c.clone(), by_value: false, is_complement: false });
    let forms = [a, b].map(|operand| (operand.is_transposed, operand.is_conjugated));
    let operands = [("left operand", &a.matrix), ("right operand", &b.matrix)];
    let refill = HostRefill::new(&operands, &c, move |given| {
        let operands = [0, 1].map(|side| HostOperand {
            matrix: given[side].clone(),
            is_transposed: forms[side].0,
            is_conjugated: forms[side].1,
        });
        HostMatmul { operands, mask: mask.clone(), options: options.clone() }.prepare()?.whole()
    });
    Ok((refill, c))
}
