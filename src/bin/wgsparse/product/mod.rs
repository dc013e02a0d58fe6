//! A product as the user asked for it, and the same on one engine, to be run any number of times.

mod dense;
mod shapes;
mod sparse;

use shapes::result_shape;
use wgsparse::{Method, Scalar, Semiring};

use crate::args;
use crate::description::Description;
use crate::engine::Engine;
use crate::failure::{Result, require};
use crate::input::Input;
use crate::load::Request;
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
    /// Of A, B and any mask.
    pub descriptions: Vec<Description>,
    /// The result's, in the files' numbering.
    shape: (usize, usize),
    /// Whether the result is.
    is_dense: bool,
}

impl<'a, T: Scalar> Problem<'a, T> {
    pub fn read(args: &'a args::Product, reading: &args::Reading) -> Result<Self> {
        // Wrong usage is reported before any long read.
        let semiring = args.arithmetic.semiring_on::<T>()?;
        args.threshold::<T>()?;
        let mut requests = vec![Request::values(&args.a), Request::values(&args.b)];
        if let Some(path) = &args.mask {
            // An operand can serve as its own mask, unless the mask's values are to count.
            let is_operand = requests.iter().any(|other| other.is_same(Request::values(path)));
            requests.push(Request { path, is_mask: args.mask_values || !is_operand });
        }
        let options = reading.options().semiring(semiring.clone());
        let mut inputs = Input::read_together(&requests, &options)?;
        Self::new(args, [inputs.remove(0), inputs.remove(0)], inputs.pop())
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
        let descriptions = [&a, &b].into_iter().chain(&mask).map(Input::description).collect();
        let mask = mask.map(Input::without_array_zeros).transpose()?;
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
            descriptions,
            shape,
            is_dense,
        })
    }

    pub fn operation(&self, engine: &Engine) -> Operation {
        let formula = Some(("semiring", self.semiring.to_string()));
        let method = engine.method_name(self.args.method);
        Operation { formula, ..Operation::new(T::KIND, method, self.descriptions.clone()) }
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
