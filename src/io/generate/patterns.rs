//! The patterns of the workloads. Making one checks its sizes, and draws nothing.

use std::mem::replace;

use rayon::prelude::*;

use super::random::Random;
use crate::allocate::{try_filled, try_reserve, try_with_capacity};
use crate::watch::Stage;
use crate::{Csr, Error, Result};

/// A pattern whose rows can be made in any order. Its shape and draws are within a matrix's limits.
pub(super) trait Pattern: Sync {
    fn shape(&self) -> (u64, u64);

    /// The number of entries before repeats are merged.
    fn draws(&self) -> u64;

    /// Does the work that all the rows share.
    fn prepare(&mut self) -> Result<()> {
        Ok(())
    }

    /// Puts one row's columns in an empty vector, in any order and with any repeats.
    fn draw_row(&self, row: u64, columns: &mut Vec<u32>) -> Result<()>;

    /// One row's sorted, distinct columns.
    fn row<'a>(&self, row: u64, scratch: &'a mut Vec<u32>) -> Result<&'a [u32]> {
        scratch.clear();
        self.draw_row(row, scratch)?;
        scratch.sort_unstable();
        scratch.dedup();
        Ok(scratch)
    }

    fn row_lengths(&self) -> Result<Vec<u32>> {
        let mut lengths = try_filled(self.shape().0 as usize, 0)?;
        let stage = Stage::begin("counting", self.shape().0);
        lengths.par_iter_mut().enumerate().try_for_each_init(
            Vec::new,
            |scratch, (row, length)| {
                stage.step(row)?;
                self.row(row as u64, scratch).map(|columns| *length = columns.len() as u32)
            },
        )?;
        Ok(lengths)
    }
}

/// Refuses too many draws for a valid number of rows.
fn check_draws(rows: u64, per_row: u64) -> Result<()> {
    Error::check_index("the number of draws a row", per_row)?;
    Error::check_index("the number of draws", rows * per_row).map(drop)
}

/// Joins each point of a grid to itself and its neighbours.
pub(super) enum Stencil {
    /// On a square, without the diagonal neighbours.
    FivePoint { side: u64 },
    /// 27 points, with a full block of `unknowns` rows and columns for each.
    Cube { side: u64, unknowns: u64 },
}

impl Stencil {
    pub fn five_point(side: u64) -> Result<Self> {
        Self::checked(side, |side| Self::FivePoint { side })
    }

    pub fn cube(side: u64, unknowns: u64) -> Result<Self> {
        Self::checked(side, |side| Self::Cube { side, unknowns })
    }

    /// The limit is on the side, since the rows and entries of a long one overflow any integer.
    fn checked(side: u64, with_side: impl Fn(u64) -> Self) -> Result<Self> {
        match (1..=side).find(|&side| with_side(side).draws() > u32::MAX.into()) {
            Some(first) => {
                Err(Error::Limit { what: "the side of the grid", size: side, limit: first - 1 })
            }
            None => Ok(with_side(side)),
        }
    }
}

impl Pattern for Stencil {
    fn shape(&self) -> (u64, u64) {
        let rows = match *self {
            Self::FivePoint { side } => side.pow(2),
            Self::Cube { side, unknowns } => side.pow(3) * unknowns,
        };
        (rows, rows)
    }

    fn draws(&self) -> u64 {
        match *self {
            Self::FivePoint { side } => 5 * side * side - 4 * side,
            Self::Cube { side, unknowns } => (3 * side).saturating_sub(2).pow(3) * unknowns.pow(2),
        }
    }

    fn draw_row(&self, row: u64, columns: &mut Vec<u32>) -> Result<()> {
        let near = |place: u64, side: u64| place.saturating_sub(1)..side.min(place + 2);
        match *self {
            Self::FivePoint { side } => {
                let (y, x) = (row / side, row % side);
                for other_y in near(y, side) {
                    let xs = if other_y == y { near(x, side) } else { x..x + 1 };
                    columns.extend(xs.map(|x| (other_y * side + x) as u32));
                }
            }
            Self::Cube { side, unknowns } => {
                let point = row / unknowns;
                let (ys, xs) = (near(point / side % side, side), near(point % side, side));
                for z in near(point / side / side, side) {
                    for y in ys.clone() {
                        let column = |x| (((z * side + y) * side + x) * unknowns) as u32;
                        columns.extend(column(xs.start)..column(xs.end));
                    }
                }
            }
        }
        Ok(())
    }
}

/// The same number of independent draws in every row.
pub(super) struct Draws {
    rows: u64,
    cols: u64,
    per_row: u64,
    draw: fn(&mut Random, u64) -> u64,
    random: Random,
}

impl Draws {
    pub fn uniform(rows: u64, per_row: u64, random: Random) -> Result<Self> {
        Self { rows, cols: rows, per_row, draw: Random::below, random }.checked()
    }

    pub fn terms(rows: u64, terms: u64, per_row: u64, random: Random) -> Result<Self> {
        Self { rows, cols: terms, per_row, draw: draw_term, random }.checked()
    }

    fn checked(self) -> Result<Self> {
        Csr::<bool>::check_shape(self.rows, self.cols)?;
        let per_row = if self.rows * self.cols == 0 { 0 } else { self.per_row };
        check_draws(self.rows, per_row)?;
        Ok(Self { per_row, ..self })
    }
}

/// A term `t` with weight 1/(t + 100), by rejection, with no table and no floating point: choose
/// an octave of t + 100, then a place in it, and keep that with probability start/place.
fn draw_term(random: &mut Random, terms: u64) -> u64 {
    const SHIFT: u64 = 100;
    let octaves = ((terms - 1 + SHIFT) / SHIFT).ilog2() + 1;
    loop {
        let start = SHIFT << random.below(octaves.into());
        let place = start + random.below(start);
        if place - SHIFT < terms && random.below(place) < start {
            return place - SHIFT;
        }
    }
}

impl Pattern for Draws {
    fn shape(&self) -> (u64, u64) {
        (self.rows, self.cols)
    }

    fn draws(&self) -> u64 {
        self.rows * self.per_row
    }

    fn draw_row(&self, row: u64, columns: &mut Vec<u32>) -> Result<()> {
        const UNDRAWN: u32 = u32::MAX;
        let mut random = self.random.fork(row);
        let mut draws = (0..self.per_row).map(|_| (self.draw)(&mut random, self.cols) as u32);
        try_reserve(columns, self.per_row.min(self.cols) as usize)?;
        if self.per_row <= self.cols {
            columns.extend(draws);
            return Ok(());
        }
        // A place for each column is less than one for each draw, and a full row needs no more draws.
        columns.resize(self.cols as usize, UNDRAWN);
        let mut undrawn = self.cols;
        while undrawn > 0
            && let Some(column) = draws.next()
        {
            undrawn -= u64::from(replace(&mut columns[column as usize], column) == UNDRAWN);
        }
        columns.retain(|&column| column != UNDRAWN);
        Ok(())
    }
}

/// A directed graph whose edges each fall recursively into a quadrant of the matrix.
pub(super) struct Rmat {
    scale: u64,
    per_vertex: u64,
    random: Random,
    /// Sorted, with the row in the high word.
    edges: Vec<u64>,
}

impl Rmat {
    pub fn new(scale: u64, per_vertex: u64, random: Random) -> Result<Self> {
        if scale > 31 {
            return Err(Error::Limit { what: "the scale of the graph", size: scale, limit: 31 });
        }
        check_draws(1 << scale, per_vertex)?;
        Ok(Self { scale, per_vertex, random, edges: Vec::new() })
    }
}

impl Pattern for Rmat {
    fn shape(&self) -> (u64, u64) {
        (1 << self.scale, 1 << self.scale)
    }

    fn draws(&self) -> u64 {
        self.per_vertex << self.scale
    }

    fn prepare(&mut self) -> Result<()> {
        let (vertices, draws) = (self.shape().0, self.draws() as u32);
        if draws == 0 {
            return Ok(());
        }
        self.edges = try_filled(draws as usize, 0)?;
        let stage = Stage::begin("drawing", draws.into());
        let mut labels = try_with_capacity(vertices as usize)?;
        let mut shuffle = self.random.fork(u64::MAX);
        for vertex in 0..vertices {
            labels.push(vertex as u32);
            labels.swap(vertex as usize, shuffle.below(vertex + 1) as usize);
        }

        self.edges.par_iter_mut().enumerate().try_for_each(|(draw, edge)| {
            let mut random = self.random.fork(draw as u64);
            let (mut row, mut column) = (0, 0);
            for _ in 0..self.scale {
                let percent = random.below(100);
                let quadrant: usize =
                    [57, 76, 95].map(|cut| usize::from(percent >= cut)).iter().sum();
                (row, column) = (2 * row + quadrant / 2, 2 * column + quadrant % 2);
            }
            *edge = u64::from(labels[row]) << 32 | u64::from(labels[column]);
            stage.step(draw)
        })?;
        self.edges.par_sort_unstable();
        Ok(())
    }

    fn draw_row(&self, row: u64, columns: &mut Vec<u32>) -> Result<()> {
        let rest = &self.edges[self.edges.partition_point(|edge| edge >> 32 < row)..];
        let length = rest.iter().take_while(|&edge| edge >> 32 == row).count();
        try_reserve(columns, length)?;
        columns.extend(rest[..length].iter().map(|&edge| edge as u32));
        Ok(())
    }
}
