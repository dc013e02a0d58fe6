//! The matrix that an operand's file or workload holds.

use std::ops::Deref;

use wgsparse::io::{AnyMatrix, Loaded, fit_product};
use wgsparse::{Context, Factor, Scalar};

use crate::cli::description::Description;
use crate::cli::failure::Result;
use crate::cli::measurement::Size;

/// A matrix as it was read, with the name that the user gave it.
pub struct Input<T> {
    pub name: String,
    pub loaded: Loaded<T>,
}

impl<T> Deref for Input<T> {
    type Target = Loaded<T>;

    fn deref(&self) -> &Loaded<T> {
        &self.loaded
    }
}

impl<T: Scalar> Input<T> {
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
        self.loaded.matrix = self.matrix.cut_to(shape)?;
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

    /// The matrix as an operand of a product.
    pub fn factor(&self, is_transposed: bool, is_conjugated: bool) -> Factor {
        let factor = Factor::from(&self.matrix);
        let factor = if is_conjugated { factor.h().t() } else { factor };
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
