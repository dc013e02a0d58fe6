//! Makes vast, nearly empty matrices small, by leaving out the rows and columns that none of them
//! uses. One numbering serves both sides of all the operands and keeps the indices in order, so
//! products, masks, the diagonal and ties in top-k are all as they would be without it.

use std::rc::Rc;

use rayon::prelude::*;
use wgsparse::{Csr, Hypersparse, Scalar};

use crate::allocate::try_collect;
use crate::failure::{Result, check_limit};
use crate::input::Input;
use crate::operand::Operand;

/// A side is vast if it is longer than this, and has this many indices for each entry.
const SHORT: usize = 1 << 20;
const INDICES_PER_ENTRY: usize = 16;
/// A vast side that has to stay whole may be this long.
const LONGEST_KEPT: u64 = 1 << 27;

/// Refuses a side that has to stay whole, and is out of all proportion to the entries.
pub fn check_whole(what: &'static str, side: usize, nnz: u64) -> Result<()> {
    check_limit(what, side as u64, LONGEST_KEPT.max(nnz.saturating_mul(INDICES_PER_ENTRY as u64)))
}

pub struct Numbering {
    /// The indices below this stay as they are.
    kept: usize,
    /// The others that are in use, in order.
    used: Vec<u32>,
}

impl Numbering {
    /// The inputs under one numbering, in which sides of up to `whole` indices lose none.
    pub fn squeeze<T: Scalar, const N: usize>(
        inputs: [Input<T>; N],
        whole: usize,
    ) -> Result<(Self, [Operand<T>; N])> {
        let numbering = Self::of(&inputs, whole)?;
        let mut matrices: Vec<Rc<Csr<T>>> = Vec::new();
        for (place, input) in inputs.iter().enumerate() {
            let twin =
                inputs[..place].iter().position(|other| Rc::ptr_eq(&other.stored, &input.stored));
            matrices.push(match twin {
                Some(twin) => matrices[twin].clone(),
                None => numbering.squeezed(input)?,
            });
        }
        let operands =
            std::array::from_fn(|place| Operand::new(&inputs[place], matrices[place].clone()));
        Ok((numbering, operands))
    }

    fn of<T: Scalar>(inputs: &[Input<T>], whole: usize) -> Result<Self> {
        let nnz = inputs.iter().map(|input| input.stored.nnz()).max().unwrap_or(0);
        let is_vast = |side: usize| side > SHORT.max(nnz.saturating_mul(INDICES_PER_ENTRY));
        check_whole("a side of the dense result, nearly all empty sums,", whole, nnz as u64)?;
        let sides = || inputs.iter().flat_map(|input| <[usize; 2]>::from(input.shape()));
        let kept = sides().filter(|&side| !is_vast(side)).fold(whole, usize::max);
        let mut used = Vec::new();
        if sides().any(|side| side > kept) {
            let indices = || {
                let entries = inputs.iter().flat_map(Input::entries);
                let all = entries.flat_map(|(row, column, _)| [row, column]);
                all.filter(|&index| index as usize >= kept)
            };
            used = try_collect(indices().count(), indices())?;
            used.par_sort_unstable();
            used.dedup();
        }
        Ok(Self { kept, used })
    }

    fn squeezed<T: Scalar>(&self, input: &Input<T>) -> Result<Rc<Csr<T>>> {
        let (rows, cols) = input.shape();
        if self.keeps((rows, cols)) && input.stored.rows() == rows {
            return Ok(input.stored.clone());
        }
        let rank = |index: u32| self.rank(index as usize) as u32;
        let entries = input.entries().map(|(row, column, value)| (rank(row), rank(column), value));
        Ok(Csr::from_triplets(self.rank(rows), self.rank(cols), entries)?.into())
    }

    /// How many indices below this one remain.
    pub fn rank(&self, index: usize) -> usize {
        index.min(self.kept) + self.used.partition_point(|&used| (used as usize) < index)
    }

    /// Whether a matrix of this shape is the same before and after.
    pub fn keeps(&self, (rows, cols): (usize, usize)) -> bool {
        rows.max(cols) <= self.kept
    }

    /// The index in the files that has this rank.
    pub fn original(&self, rank: usize) -> usize {
        rank.checked_sub(self.kept).map_or(rank, |place| self.used[place] as usize)
    }

    /// A panel that starts at row `first` of a result of this shape, as the files number it. It
    /// reaches down to the next panel.
    pub fn expand<T: Scalar>(
        &self,
        panel: &Csr<T>,
        first: usize,
        (rows, cols): (usize, usize),
    ) -> Result<Hypersparse<T>> {
        let border = |rank| match rank {
            _ if rank == self.rank(rows) => rows,
            _ => self.original(rank),
        };
        let start = if first == 0 { 0 } else { border(first) };
        let entries = panel.triplets().map(|(row, column, value)| {
            let row = self.original(first + row as usize) - start;
            (row as u32, self.original(column as usize) as u32, value)
        });
        Ok(Hypersparse::from_triplets(border(first + panel.rows()) - start, cols, entries)?)
    }
}
