//! The matrix that an operand's file or workload holds.

use std::path::Path;
use std::rc::Rc;

use wgsparse::io::{AnyMatrix, Loaded, ReadOptions, Reading, fit_product};
use wgsparse::{Csr, Scalar, reference};

use crate::allocate::try_copy;
use crate::description::Description;
use crate::failure::{Failure, Result};
use crate::load::{Request, load, load_one};
use crate::measurement::Size;

/// A matrix as it was read. Clones share it.
#[derive(Clone)]
pub struct Input<T> {
    pub name: String,
    pub reading: Reading,
    pub rows: usize,
    /// The file is an array, so every cell is an entry.
    pub is_dense: bool,
    /// Every row or, of a hypersparse matrix, those with entries.
    pub stored: Rc<Csr<T>>,
    /// Those of the stored rows of a hypersparse matrix.
    row_numbers: Option<Rc<Vec<u32>>>,
}

impl<T: Scalar> Input<T> {
    pub fn read(request: Request, options: &ReadOptions) -> Result<Self> {
        Self::from_loaded(request.name(), load_one(request, options)?)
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
            .collect::<Result<Vec<_>>>()?;
        Ok(places.into_iter().map(|place| inputs[place].clone()).collect())
    }

    pub fn from_loaded(name: String, loaded: Loaded<T>) -> Result<Self> {
        let input =
            Self::new(name.clone(), loaded.matrix).map_err(|cause| Failure::named(name, cause))?;
        Ok(Self { reading: loaded.reading, ..input })
    }

    pub fn new(name: String, matrix: AnyMatrix<T>) -> wgsparse::Result<Self> {
        let is_dense = matches!(matrix, AnyMatrix::Dense(_));
        let (rows, stored, row_numbers) = match matrix {
            AnyMatrix::Hypersparse(matrix) => {
                let (stored, numbers) = (matrix.stored_rows(), matrix.row_numbers());
                // Unlike clones, these copies can fail.
                (
                    matrix.rows(),
                    stored.slice_rows(0..stored.rows())?,
                    Some(try_copy(numbers)?.into()),
                )
            }
            matrix => matrix.into_csr().map(|matrix| (matrix.rows(), matrix, None))?,
        };
        Ok(Self {
            name,
            reading: Reading::default(),
            rows,
            is_dense,
            stored: stored.into(),
            row_numbers,
        })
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
    pub fn cut_to(&mut self, (rows, cols): (usize, usize)) -> Result<()> {
        if (rows, cols) != self.shape() {
            let kept = if self.row_numbers.is_some() { self.stored.rows() } else { rows };
            let (offsets, columns, values) = self.stored.slice_rows(0..kept)?.into_parts();
            (self.rows, self.stored) =
                (rows, Csr::new(kept, cols, offsets, columns, values)?.into());
        }
        Ok(())
    }

    pub fn shape(&self) -> (usize, usize) {
        (self.rows, self.stored.cols())
    }

    pub fn size(&self) -> Size {
        (self.rows, self.stored.cols(), self.stored.nnz() as u64)
    }

    pub fn description(&self) -> Description {
        Description { name: self.name.clone(), size: self.size(), reading: self.reading.clone() }
    }

    pub fn entries(&self) -> impl Iterator<Item = (u32, u32, T)> {
        let number =
            |row: u32| self.row_numbers.as_ref().map_or(row, |numbers| numbers[row as usize]);
        self.stored.triplets().map(move |(row, column, value)| (number(row), column, value))
    }

    /// Where the pattern alone matters: an array has no other way to leave out an entry.
    pub fn without_array_zeros(self) -> Result<Self> {
        if !self.is_dense {
            return Ok(self);
        }
        let stored = reference::select_values(&self.stored, "a != 0", None)?.into();
        Ok(Self { stored, is_dense: false, ..self })
    }

    pub fn cast<U: Scalar>(self) -> Result<Input<U>> {
        let Self { name, reading, rows, is_dense, stored, row_numbers } = self;
        Ok(Input {
            name,
            reading,
            rows,
            is_dense,
            stored: reference::cast(&stored)?.into(),
            row_numbers,
        })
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
