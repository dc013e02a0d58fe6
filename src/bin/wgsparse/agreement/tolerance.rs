//! The bound on each entry of a product of floats, computed on the host.

use wgsparse::{Csr, Scalar, Semiring, reference};

use super::cursor::Cursor;
use super::standard::{Bound, Standard};
use crate::engine::HOST_PANEL_BYTES;
use crate::failure::Result;
use crate::product::Problem;

pub struct Tolerance<'a> {
    bound: &'a Bound,
    a: Csr<f64>,
    /// Transposed, if the bounds go by dots.
    b: Csr<f64>,
    /// A mask has few of the product's places, so a dot for each is less work than their whole rows.
    by_dots: bool,
}

impl<'a> Tolerance<'a> {
    pub fn of<T: Scalar>(problem: &Problem<T>, standard: &'a Standard) -> Result<Option<Self>> {
        let Standard::Bounded(bound) = standard else { return Ok(None) };
        let (args, by_dots) = (problem.args, problem.args.lists_its_places());
        let a = reference::cast(&*problem.a.oriented(args.transpose_a)?)?;
        let b = reference::cast(&*problem.b.oriented(args.transpose_b != by_dots)?)?;
        Ok(Some(Self { bound, a, b, by_dots }))
    }

    /// The bound at each of some places in order, or `None` where no product falls.
    pub fn bounds(&self, places: &[(u32, u32)]) -> Result<Vec<Option<f64>>> {
        let sums = self.at(places, &self.bound.magnitude)?;
        let counts = self.at(places, &Semiring::PLUS_PAIR)?;
        Ok(sums
            .into_iter()
            .zip(counts)
            .map(|(sum, count)| Some(self.bound.on(sum?, count?)))
            .collect())
    }

    fn at(&self, places: &[(u32, u32)], semiring: &Semiring) -> Result<Vec<Option<f64>>> {
        if self.by_dots {
            return Ok(reference::row_dots(&self.a, &self.b, places, semiring)?);
        }
        let (Some(first), Some(last)) = (places.first(), places.last()) else { return Ok(vec![]) };
        let a = self.a.slice_rows(first.0 as usize..last.0 as usize + 1)?;
        let panels =
            reference::matmul_panels(&a, &self.b, semiring, &Default::default(), HOST_PANEL_BYTES)?;
        let mut cursor = Cursor::new(panels.map(|panel| Ok(panel?)));
        let value = |(row, column): &(u32, u32)| {
            let row = cursor.row((row - first.0) as usize)?;
            Ok(row.and_then(|(columns, values)| Some(values[columns.binary_search(column).ok()?])))
        };
        places.iter().map(value).collect()
    }
}
