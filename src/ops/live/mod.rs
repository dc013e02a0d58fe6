//! Triplets of a fixed capacity, whose count and indices change on the device.
//!
//! [`request`] is the public call, and [`host`] and [`device`] each do the work. [`tally`] is what a
//! refill reports.

mod device;
mod host;
mod request;
mod tally;

pub(crate) use device::{DeviceTriplets, variants};
pub(crate) use host::HostTriplets;
pub use request::LiveTriplets;
pub use tally::Tally;
pub(crate) use tally::{TALLY, TALLY_CONSTANTS};

/// The caller's vectors. Nothing that they hold is trusted.
struct Lists<Vector> {
    rows: Vector,
    columns: Vector,
    values: Vector,
    count: Vector,
}

/// What is added to a dense matrix.
enum Addend<Dense> {
    /// α·C·X, where no α is 1.
    Product(Option<crate::Value>, Dense),
    Diagonal,
}
