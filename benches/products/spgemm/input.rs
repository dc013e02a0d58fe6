//! The operands of one product, on the host.

use wgsparse::{Context, Csr, Matrix, io, reference};

use super::shapes;
use crate::Result;
use crate::float::Float;
use crate::source::Source;

pub struct Input<T> {
    pub a: Csr<T>,
    /// The right operand, unless that is `a` again.
    pub distinct_b: Option<Csr<T>>,
    pub products: u64,
}

impl<T: Float> Input<T> {
    pub fn load(source: &Source) -> Result<Self> {
        let shape = match source {
            Source::Generated(name) => name.strip_prefix("shape:"),
            Source::File(_) => None,
        };
        let (a, distinct_b) = shape.map_or_else(|| Ok((source.load()?, None)), shapes::build)?;
        let beside = source.right_operand().map(io::read).transpose()?;
        let distinct_b = match distinct_b.or(beside) {
            None if a.rows() != a.cols() => Some(reference::transpose(&a)?),
            given => given,
        };
        let products = reference::count_products(&a, distinct_b.as_ref().unwrap_or(&a))?;
        Ok(Self { a, distinct_b, products })
    }

    pub fn upload(&self, gpu: &Context) -> Result<[Matrix<T>; 2]> {
        let a = gpu.upload(&self.a)?;
        let b = self.distinct_b.as_ref().map_or(Ok(a.clone()), |b| gpu.upload(b))?;
        Ok([a, b])
    }

    pub fn b(&self) -> &Csr<T> {
        self.distinct_b.as_ref().unwrap_or(&self.a)
    }
}
