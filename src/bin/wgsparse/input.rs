//! The matrix that an operand's file or workload holds.

use std::path::Path;

use wgsparse::io::{AnyMatrix, Loaded, ReadOptions, Reading, fit_product};
use wgsparse::{Context, Factor, Scalar};

use crate::description::Description;
use crate::failure::Result;
use crate::load::{Request, load, load_one};
use crate::measurement::Size;

/// A matrix as it was read. Clones share it.
#[derive(Clone)]
pub struct Input<T> {
    pub name: String,
    pub reading: Reading,
    pub matrix: AnyMatrix<T>,
}

impl<T: Scalar> Input<T> {
    pub fn read(request: Request, options: &ReadOptions) -> Result<Self> {
        Ok(Self::from_loaded(request.name(), load_one(request, options)?))
    }

    pub fn read_pair(first: &Path, second: &Path, options: &ReadOptions) -> Result<[Self; 2]> {
        let mut both = Self::read_together(&[first, second].map(Request::values), options)?;
        Ok([both.remove(0), both.remove(0)])
    }

    /// The matrix of each request. One that is named twice is read once, and shared.
    pub fn read_together(requests: &[Request], options: &ReadOptions) -> Result<Vec<Self>> {
        let (mut distinct, mut places) = (Vec::<Request>::new(), Vec::new());
        for &request in requests {
            let twin = distinct.iter().position(|other| other.is_same(request));
            places.push(twin.unwrap_or(distinct.len()));
            distinct.extend(twin.is_none().then_some(request));
        }
        let inputs = (load(&distinct, options)?.into_iter().zip(&distinct))
            .map(|(loaded, request)| Self::from_loaded(request.name(), loaded))
            .collect::<Vec<_>>();
        Ok(places.into_iter().map(|place| inputs[place].clone()).collect())
    }

    pub fn from_loaded(name: String, Loaded { matrix, reading, .. }: Loaded<T>) -> Self {
        Self { name, reading, matrix }
    }

    /// Gives the factors of a product and its mask the shapes that their files leave open.
    pub fn fit(
        [a, b]: [&mut Self; 2],
        is_transposed: [bool; 2],
        mask: Option<&mut Self>,
    ) -> Result<()> {
        let factors = [(&a.reading, is_transposed[0]), (&b.reading, is_transposed[1])];
        let (shapes, mask_shape) = fit_product(factors, mask.as_ref().map(|mask| &mask.reading));
        a.cut_to(shapes[0])?;
        b.cut_to(shapes[1])?;
        mask.zip(mask_shape).map_or(Ok(()), |(mask, shape)| mask.cut_to(shape))
    }

    /// Drops the rows and columns past a shape, which are empty.
    pub fn cut_to(&mut self, shape: (usize, usize)) -> Result<()> {
        self.matrix = self.matrix.cut_to(shape)?;
        Ok(())
    }

    pub fn shape(&self) -> (usize, usize) {
        self.matrix.shape()
    }

    pub fn size(&self) -> Size {
        (self.shape().0, self.shape().1, self.matrix.values().len() as u64)
    }

    pub fn description(&self) -> Description {
        Description { name: self.name.clone(), size: self.size(), reading: self.reading.clone() }
    }

    /// The matrix or its transpose, for a product.
    pub fn factor(&self, is_transposed: bool) -> Factor {
        let factor = Factor::from(&self.matrix);
        if is_transposed { factor.t() } else { factor }
    }

    /// The places of its entries. An array has no other way than a zero to leave one out.
    pub fn places(&self) -> Result<AnyMatrix<bool>> {
        let mut truths = Context::host().upload_any(&self.matrix)?.cast::<bool>().wait()?;
        if matches!(self.matrix, AnyMatrix::Dense(_)) {
            truths = truths.select_values("a", None).wait()?;
        }
        Ok(truths.download_any().wait()?)
    }
}

/// The end of the message for two sides of different lengths, if an option may mend one. Each side
/// comes with its matrix, and whether it is that matrix's columns.
pub fn widening_advice<T>([first, second]: [(&Input<T>, usize, bool); 2]) -> String {
    let advice = [(first, second.1), (second, first.1)].map(|((input, _, is_columns), wanted)| {
        input.reading.advice_for_length(&input.name, is_columns, wanted)
    });
    advice.into_iter().flatten().map(|advice| format!("; {advice}")).collect()
}
