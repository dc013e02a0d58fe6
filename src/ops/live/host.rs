//! Live triplets on the host, whose refill builds a matrix of them.

use std::sync::Arc;

use parking_lot::Mutex;

use super::{Addend, Lists, Tally};
use crate::host::{HostDense, HostMatrix};
use crate::value::by_kind;
use crate::{Error, Hypersparse, Result, Scalar, Semiring, Step, reference};

/// What the last refill made. There is no matrix before the first.
#[derive(Clone)]
pub(crate) struct HostTriplets(Arc<Mutex<(Option<HostMatrix>, Tally)>>);

impl HostTriplets {
    /// With their refill, which has not run.
    pub(super) fn new(shape: (usize, usize), lists: Lists<HostDense>) -> (Self, Step) {
        let triplets = Self(Arc::default());
        let own = triplets.clone();
        let refill = move || by_kind!(lists.values.values.kind, T => own.take::<T>(shape, &lists));
        (triplets, Step::on_host(refill))
    }

    fn take<T: Scalar>(&self, shape: (usize, usize), lists: &Lists<HostDense>) -> Result<()> {
        let words = |list: &HostDense| list.values.get::<u32>();
        let (rows, columns, values) =
            (words(&lists.rows)?, words(&lists.columns)?, lists.values.values.get::<T>()?);
        let (count, capacity) = (words(&lists.count)?[0], rows.len() as u32);
        let listed =
            (0..count.min(capacity) as usize).map(|at| (rows[at], columns[at], values[at]));
        let taken =
            listed.filter(|&(row, column, _)| Error::check_place((row, column), shape).is_ok());
        let tally = Tally::new(count, capacity, taken.clone().count() as u32);
        let matrix = Hypersparse::from_triplets(shape.0, shape.1, taken)?;
        *self.0.lock() = (Some((&matrix).into()), tally);
        Ok(())
    }

    pub(crate) fn tally(&self) -> Tally {
        self.0.lock().1
    }

    pub(super) fn add_step(self, addend: Addend<HostDense>, y: HostDense) -> Step {
        Step::on_host(move || by_kind!(y.values.kind, T => self.add::<T>(&addend, &y)))
    }

    fn add<T: Scalar>(&self, addend: &Addend<HostDense>, y: &HostDense) -> Result<()> {
        let Some(c) = self.0.lock().0.clone() else { return Ok(()) };
        let (stored, mut sums) = (c.stored_rows::<T>()?, y.typed::<T>()?);
        match addend {
            Addend::Product(alpha, x) => {
                let product = reference::matmul_dense(&stored, &x.typed()?, &Semiring::PLUS_TIMES)?;
                let scaled = |sum| alpha.map_or(sum, |alpha| T::from_value(alpha).times(sum));
                sums.for_each_row(|row, cells| {
                    let terms = c.stored_row(row as u32).and_then(|row| product.row(row));
                    let pairs = cells.iter_mut().zip(terms.unwrap_or_default());
                    pairs.for_each(|(cell, &term)| *cell = cell.plus(scaled(term)));
                });
            }
            Addend::Diagonal => sums.for_each_row(|row, cell| {
                let Some(stored_row) = c.stored_row(row as u32) else { return };
                let (columns, values) = stored.entries(stored_row);
                if let Ok(entry) = columns.binary_search(&(row as u32)) {
                    cell[0] = cell[0].plus(values[entry]);
                }
            }),
        }
        y.values.assign(&HostDense::from(&sums).values);
        Ok(())
    }
}
