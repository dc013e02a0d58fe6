//! A product as the user asked for it, and the same on one engine, to be run any number of times.

mod dense;
mod sparse;

use wgsparse::{Hypersparse, Method, Scalar, Semiring};

use crate::args;
use crate::engine::Engine;
use crate::failure::{Failure, Result, require};
use crate::input::{Input, is_same};
use crate::numbering::Numbering;
use crate::operand::Operand;
use crate::run::Run;
use crate::summary::Operation;

/// The operands on the host, with the options that depend on the scalar.
pub struct Problem<'a, T> {
    pub args: &'a args::Product,
    pub a: Operand<T>,
    pub b: Operand<T>,
    mask: Option<Operand<T>>,
    semiring: &'a Semiring,
    pub threshold: Option<T>,
    pub numbering: Numbering,
    /// The result's, in the files' numbering.
    shape: (usize, usize),
    /// Whether the result is.
    is_dense: bool,
}

impl<'a, T: Scalar> Problem<'a, T> {
    pub fn read(args: &'a args::Product) -> Result<Self> {
        // Wrong usage is reported before any long read.
        args.arithmetic.semiring_on::<T>().and(args.threshold::<T>())?;
        let [a, b] = Input::read_pair(&args.a, &args.b)?;
        let mask = match &args.mask {
            Some(path) if is_same(path, &args.a) => Some(a.clone()),
            Some(path) if is_same(path, &args.b) => Some(b.clone()),
            // Only the truth of its values matters, so they need not fit the product's type.
            Some(path) => Some(Input::<f64>::read(path)?.cast::<bool>()?.cast()?),
            None => None,
        };
        Self::new(args, [a, b], mask)
    }

    pub fn new(
        args: &'a args::Product,
        [a, b]: [Input<T>; 2],
        mask: Option<Input<T>>,
    ) -> Result<Self> {
        let shape = result_shape(args, [&a, &b], mask.as_ref())?;
        let is_dense = (a.is_dense || b.is_dense) && args.keeps_all();
        require(
            !is_dense || args.method == Method::Auto,
            "--method chooses among sparse products, and with an array operand this result is dense",
        )?;
        let (has_mask, mask) = (mask.is_some(), mask.unwrap_or_else(|| a.clone()));
        let whole = if is_dense { shape.0.max(shape.1) } else { 0 };
        let (numbering, [a, b, mask]) = Numbering::squeeze([a, b, mask], whole)?;
        let (semiring, threshold) = (&args.arithmetic.semiring, args.threshold()?);
        Ok(Self {
            args,
            a,
            b,
            mask: has_mask.then_some(mask),
            semiring,
            threshold,
            numbering,
            shape,
            is_dense,
        })
    }

    pub fn operation(&self, engine: &Engine) -> Operation {
        let formula = Some(("semiring", self.semiring.to_string()));
        Operation { scalar: T::KIND, method: engine.method_name(self.args.method), formula }
    }
}

fn result_shape<T: Scalar>(
    args: &args::Product,
    [a, b]: [&Input<T>; 2],
    mask: Option<&Input<T>>,
) -> Result<(usize, usize)> {
    let oriented =
        |(rows, cols), is_transposed| if is_transposed { (cols, rows) } else { (rows, cols) };
    let (rows, a_inner) = oriented(a.shape(), args.transpose_a);
    let (b_inner, cols) = oriented(b.shape(), args.transpose_b);
    if a_inner != b_inner {
        return Err(Failure::Shapes(format!(
            "cannot multiply a {rows}×{a_inner} matrix by a {b_inner}×{cols} matrix: the inner sizes differ"
        )));
    }
    // A transpose can have one row more than any matrix may.
    Hypersparse::<T>::from_triplets(rows, cols, [])
        .map_err(|cause| Failure::named("the product", cause))?;
    match mask.map(Input::shape) {
        Some(found) if found != (rows, cols) => Err(Failure::Shapes(format!(
            "the mask is {}×{}, but the product is {rows}×{cols}",
            found.0, found.1
        ))),
        _ => Ok((rows, cols)),
    }
}

pub enum Product<'a, T: Scalar> {
    Sparse(sparse::Product<'a, T>),
    Dense(dense::Product<T>),
}

impl<'a, T: Scalar> Product<'a, T> {
    /// Moves the operands to where the engine computes.
    pub fn new(engine: &'a Engine, problem: &'a Problem<T>, memory: Option<u64>) -> Result<Self> {
        match problem.is_dense {
            true => dense::Product::new(engine, problem, memory).map(Self::Dense),
            false => sparse::Product::new(engine, problem, memory).map(Self::Sparse),
        }
    }

    /// Counts the product. Its panels are computed as they are asked for.
    pub fn start(&self, time_kernels: bool) -> Result<Run<'_, T>> {
        match self {
            Self::Sparse(product) => product.start(time_kernels).map(Run::Sparse),
            Self::Dense(product) => Ok(Run::Dense(product.start(time_kernels))),
        }
    }
}
