//! Checks and times a contender at SpGEMM: cold, warm, and with its transfers.

use std::time::Duration;

use crate::Result;
use crate::check::{Expected, Rows};
use crate::failure::Failure;
use crate::float::Float;
use crate::timing::{SLOW, median_within, timed, warm};

/// Receives a result on the host, in consecutive blocks of rows.
pub type Sink<'a, T> = &'a mut dyn FnMut(Rows<T>);

/// One way to compute one input's product.
pub trait Multiplier<T> {
    /// Whether there are transfers to time, and a cold call that compiles and allocates.
    const ON_DEVICE: bool;
    type Operands;

    fn upload(&self) -> Result<Self::Operands>;

    /// The wall time from the call to a finished result, without its download into `sink`.
    fn multiply(&self, operands: &Self::Operands, sink: Option<Sink<T>>) -> Result<Duration>;

    /// What is known of the product beside its time.
    fn details(&self, _operands: &Self::Operands) -> Result<Details> {
        Ok(Details::default())
    }
}

#[derive(Clone, Copy)]
pub struct Effort {
    pub budget: Duration,
    pub transfers: bool,
}

#[derive(Default)]
pub struct Details {
    pub scratch_bytes: Option<u64>,
    /// Bytes a second that the device reads plus writes in a copy.
    pub bandwidth: Option<f64>,
    /// The kernels or algorithms that ran, with their milliseconds.
    pub kernels: String,
}

pub struct Measurement {
    pub median: Duration,
    pub runs: usize,
    pub cold: Duration,
    pub with_transfers: Option<Duration>,
    pub details: Details,
}

pub type Outcome = Result<Measurement, Failure>;

pub fn measure<T: Float, M: Multiplier<T>>(
    multiplier: &M,
    expected: &Expected<T>,
    effort: Effort,
) -> Outcome {
    let operands = multiplier.upload()?;
    // A device's second call is the one checked: like the timed ones, it gets used buffers.
    let cold = M::ON_DEVICE.then(|| multiplier.multiply(&operands, None)).transpose()?;
    let checked = multiply_checked(multiplier, &operands, expected)?;
    let slow = checked > SLOW;
    let (median, runs) =
        warm(checked, slow, effort.budget, || multiplier.multiply(&operands, None))?;
    let details = multiplier.details(&operands)?;
    drop(operands);

    let round_trip =
        || Ok(timed(|| multiplier.multiply(&multiplier.upload()?, Some(&mut |_| ())))?.0);
    let with_transfers = (M::ON_DEVICE && effort.transfers && !slow)
        .then(|| median_within(effort.budget, 1, round_trip))
        .transpose()?
        .map(|(median, _)| median);
    Ok(Measurement { median, runs, cold: cold.unwrap_or(checked), with_transfers, details })
}

fn multiply_checked<T: Float, M: Multiplier<T>>(
    multiplier: &M,
    operands: &M::Operands,
    expected: &Expected<T>,
) -> Result<Duration, Failure> {
    let mut rows = 0;
    let mut difference = None;
    let mut check = |found: Rows<T>| {
        difference = difference.take().or_else(|| expected.difference(rows, &found));
        rows += found.row_offsets.len() - 1;
    };
    let time = multiplier.multiply(operands, Some(&mut check))?;
    let all_rows = expected.product.rows();
    match difference {
        Some(difference) => Err(Failure::Wrong(difference)),
        None if rows != all_rows => Err(Failure::Wrong(format!("{rows} rows, not {all_rows}"))),
        None => Ok(time),
    }
}
