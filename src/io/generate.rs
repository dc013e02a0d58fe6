//! Seeded workloads, by name.

mod patterns;
mod random;

use std::num::IntErrorKind;

use num_complex::Complex;
use patterns::{Draws, Pattern, Rmat, Stencil};
use random::Random;

use super::any::check_rows;
use super::cast;
use crate::allocate::check_room;
use crate::watch::Stage;
use crate::{Csr, Error, Result, Scalar, ScalarKind};

const NAMES: &str =
    "gen:grid5:N, gen:grid27:N, gen:fem:N, gen:uniform:N:K, gen:rmat:S:K or gen:docs:N:T:K";

/// The workload with this name.
///
/// | name | matrix |
/// |---|---|
/// | `gen:grid5:N` | 5-point stencil on an N×N grid |
/// | `gen:grid27:N` | 27-point stencil on an N×N×N grid |
/// | `gen:fem:N` | `grid27:N` with a full 3×3 block for each entry |
/// | `gen:uniform:N:K` | N×N, K uniform random columns a row |
/// | `gen:rmat:S:K` | R-MAT graph: 2^S shuffled vertices, K·2^S draws at 0.57, 0.19, 0.19, 0.05 |
/// | `gen:docs:N:T:K` | N×T, K draws a row, term t with weight 1/(t + 100) |
///
/// Repeated draws make one entry. Floats and both parts of complex values are uniform in
/// [0.5, 1.5), integers in 1 to 9, and every `bool` is true.
/// A trailing `@SEED`, as in `gen:rmat:16:16@7`, replaces the seed 0. A name gives
/// the same matrix on every machine, and the same pattern for every scalar.
///
/// ```
/// let a = wgsparse::io::generate::<f32>("gen:grid5:10")?;
/// assert_eq!((a.rows(), a.nnz()), (100, 460));
/// # Ok::<(), wgsparse::Error>(())
/// ```
pub fn generate<T: Scalar>(name: &str) -> Result<Csr<T>> {
    let unknown = || {
        Error::InvalidArgument(format!(
            "unknown workload {name:?}: write {NAMES}, with whole numbers and an optional @SEED"
        ))
    };
    let number = |text: &str| {
        text.parse::<u64>().map_err(|fault| match fault.kind() {
            IntErrorKind::PosOverflow => {
                Error::InvalidArgument(format!("{text} is over the limit of {}", u64::MAX))
            }
            _ => unknown(),
        })
    };
    let (workload, seed) = name.split_once('@').unwrap_or((name, "0"));
    let random = Random::new(number(seed)?);
    let (kind, sizes) =
        workload.strip_prefix("gen:").and_then(|rest| rest.split_once(':')).ok_or_else(unknown)?;
    let sizes: Vec<u64> = sizes.split(':').map(number).collect::<Result<_>>()?;

    let (draws, values) = (random.fork(0), random.fork(1));
    match (kind, sizes.as_slice()) {
        ("grid5", &[side]) => build(Stencil::five_point(side)?, values),
        ("grid27", &[side]) => build(Stencil::cube(side, 1)?, values),
        ("fem", &[side]) => build(Stencil::cube(side, 3)?, values),
        ("uniform", &[rows, per_row]) => build(Draws::uniform(rows, per_row, draws)?, values),
        ("docs", &[rows, terms, per_row]) => {
            build(Draws::terms(rows, terms, per_row, draws)?, values)
        }
        ("rmat", &[scale, per_vertex]) => build(Rmat::new(scale, per_vertex, draws)?, values),
        _ => Err(unknown()),
    }
}

fn build<T: Scalar>(mut pattern: impl Pattern, random: Random) -> Result<Csr<T>> {
    let (rows, cols) = pattern.shape();
    check_rows(rows, pattern.draws())?;
    // The true number of entries is known only once every row has been drawn.
    let (entries, index_bytes) = (pattern.draws().min(rows * cols), size_of::<u32>() as u64);
    check_room(rows * index_bytes + entries * (index_bytes + size_of::<T>() as u64))?;
    pattern.prepare()?;
    let lengths = pattern.row_lengths()?.into_iter();
    let stage = Stage::begin("generating", rows);
    Csr::from_rows(cols as usize, lengths, Vec::new, |scratch, row, columns, values| {
        stage.step(row)?;
        columns.copy_from_slice(pattern.row(row as u64, scratch)?);
        let mut random = random.fork(row as u64);
        values.fill_with(|| value(&mut random));
        Ok(())
    })
}

fn value<T: Scalar>(random: &mut Random) -> T {
    match T::KIND {
        ScalarKind::F32 => cast(0.5 + (random.bits() >> 41) as f32 / (1u32 << 23) as f32),
        ScalarKind::F64 => cast(0.5 + (random.bits() >> 12) as f64 / (1u64 << 52) as f64),
        ScalarKind::C64 => cast(Complex::<f32>::new(value(random), value(random))),
        ScalarKind::C128 => cast(Complex::<f64>::new(value(random), value(random))),
        ScalarKind::I32 => cast(1 + random.below(9) as i32),
        ScalarKind::U32 => cast(1 + random.below(9) as u32),
        ScalarKind::I64 => cast(1 + random.below(9) as i64),
        ScalarKind::Bool => cast(true),
    }
}

#[cfg(test)]
mod tests;
