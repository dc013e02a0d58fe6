//! A product whose result is sparse: plain, masked or pruned.

use std::rc::Rc;

use wgsparse::reference::{self, Sieve};
use wgsparse::{Context, Csr, Mask, Matmul, Matrix, Scalar};

use super::Problem;
use crate::engine::{Engine, HOST_PANEL_BYTES};
use crate::failure::Result;
use crate::measurement::{Work, timed};
use crate::operand::Uploader;
use crate::run::{Panel, Stream};

/// Applies the user's pruning to a [`Sieve`] or a [`Matmul`], which have the same options.
macro_rules! pruned {
    ($builder:expr, $problem:expr) => {{
        let mut builder = $builder;
        if $problem.args.no_diagonal {
            builder = builder.no_diagonal();
        }
        builder = $problem.threshold.into_iter().fold(builder, |builder, x| builder.threshold(x));
        $problem.args.top_k.into_iter().fold(builder, |builder, k| builder.top_k(k))
    }};
}

/// Applies the user's reading of the mask to a [`Sieve`] or a [`Mask`].
macro_rules! as_read {
    ($mask:expr, $args:expr) => {{
        let mask = if $args.mask_values { $mask.by_value() } else { $mask };
        if $args.complement { mask.complement() } else { mask }
    }};
}

pub struct Product<'a, T: Scalar> {
    problem: &'a Problem<'a, T>,
    memory: Option<u64>,
    operands: Resident<'a, T>,
}

enum Resident<'a, T: Scalar> {
    Host { a: Rc<Csr<T>>, b: Rc<Csr<T>> },
    Device(Box<OnDevice<'a, T>>),
}

struct OnDevice<'a, T: Scalar> {
    gpu: &'a Context,
    a: Left<T>,
    b: Matrix<T>,
    mask: Option<Matrix<T>>,
}

enum Left<T: Scalar> {
    Uploaded(Matrix<T>),
    /// Too large for one binding, and so already transposed if it has to be.
    OnHost(Rc<Csr<T>>),
}

impl<'a, T: Scalar> Product<'a, T> {
    pub fn new(engine: &'a Engine, problem: &'a Problem<T>, memory: Option<u64>) -> Result<Self> {
        let Problem { args, a, b, mask, .. } = problem;
        let Engine::Device(gpu) = engine else {
            let (a, b) = (a.oriented(args.transpose_a)?, b.oriented(args.transpose_b)?);
            return Ok(Self { problem, memory, operands: Resident::Host { a, b } });
        };
        let mut uploader = Uploader::new(gpu, args.lists_its_places());
        let b = uploader.upload(b)?;
        let mask = mask.as_ref().map(|mask| uploader.upload(mask)).transpose()?;
        let a = match uploader.upload(a) {
            Err(failure) if failure.is_operand_limit() => {
                Left::OnHost(a.oriented(args.transpose_a)?)
            }
            uploaded => Left::Uploaded(uploaded?),
        };
        Ok(Self {
            problem,
            memory,
            operands: Resident::Device(OnDevice { gpu, a, b, mask }.into()),
        })
    }

    pub fn start(&self, time_kernels: bool) -> Result<Stream<'_, Csr<T>>> {
        let (problem, (rows, cols)) = (self.problem, self.problem.shape);
        match &self.operands {
            Resident::Host { a, b } => {
                let (sieve, bytes) = (self.sieve(), self.memory.unwrap_or(HOST_PANEL_BYTES));
                let (mut panels, time) =
                    timed(|| Ok(reference::matmul_panels(a, b, problem.semiring, &sieve, bytes)?))?;
                let (size, work) =
                    ((rows, cols, panels.nnz()), Work::on_host(reference::count_products(a, b)?));
                Ok(Stream::new(size, time, work, move |_| {
                    Ok(panels.next().transpose()?.map(Panel::from))
                }))
            }
            Resident::Device(operands) => {
                let matmul = self.matmul(operands).time_kernels(time_kernels);
                let (mut panels, time) = timed(|| Ok(matmul.panels().wait()?))?;
                Ok(Stream::new((rows, cols, panels.nnz()), time, Work::default(), move |work| {
                    let panel = panels.next_panel().wait()?;
                    if panel.is_none() {
                        *work = panels.report().into();
                    }
                    Ok(panel.map(Panel::from))
                }))
            }
        }
    }

    fn sieve(&self) -> Sieve<'a, T> {
        let sieve = match &self.problem.mask {
            Some(mask) => as_read!(Sieve::default().mask(&mask.matrix), self.problem.args),
            None => Sieve::default(),
        };
        pruned!(sieve, self.problem)
    }

    fn matmul<'m>(&self, OnDevice { gpu, a, b, mask }: &'m OnDevice<T>) -> Matmul<'m, T> {
        let args = self.problem.args;
        let b = if args.transpose_b { b.t() } else { b.into() };
        let mut matmul = match a {
            Left::Uploaded(a) if args.transpose_a => a.t().matmul(b),
            Left::Uploaded(a) => a.matmul(b),
            Left::OnHost(a) => gpu.matmul_from_host(a, b),
        };
        if let Some(mask) = mask {
            matmul = matmul.mask(as_read!(Mask::from(mask), args));
        }
        if let Some(bytes) = self.memory {
            matmul = matmul.memory(bytes);
        }
        pruned!(matmul, self.problem).semiring(self.problem.semiring.clone()).method(args.method)
    }
}
