//! Which entries of a product stay: a mask, the diagonal, a threshold and top-k.

use std::fmt::Debug;

use super::rules::Rules;
use crate::matrix::Pattern;
use crate::{Csr, Error, Result, Scalar};

/// Chooses the entries of a product that [`matmul_sieved`](super::matmul_sieved) keeps. The default
/// keeps all.
///
/// The mask and the diagonal come first, then the threshold, then top-k, in whatever order they
/// are given.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Sieve<'a, T> {
    mask: Option<&'a dyn Mask>,
    by_value: bool,
    complement: bool,
    diagonal: Option<i64>,
    threshold: Option<T>,
    top_k: Option<usize>,
}

impl<T> Default for Sieve<'_, T> {
    fn default() -> Self {
        Self {
            mask: None,
            by_value: false,
            complement: false,
            diagonal: None,
            threshold: None,
            top_k: None,
        }
    }
}

impl<'a, T: Scalar> Sieve<'a, T> {
    /// Keeps the places where `mask` has an entry, even a zero. It has the product's shape.
    pub fn mask<U: Scalar>(self, mask: &'a Csr<U>) -> Self {
        Self { mask: Some(mask), ..self }
    }

    /// Treats the mask's zeros as absent.
    pub fn by_value(self) -> Self {
        Self { by_value: true, ..self }
    }

    /// Keeps the places that the mask would drop.
    pub fn complement(self) -> Self {
        Self { complement: true, ..self }
    }

    /// Drops the entries whose row equals their column.
    pub fn no_diagonal(self) -> Self {
        self.no_diagonal_at(0)
    }

    /// Drops the entries whose column is their row plus `offset`. For a block of the left operand
    /// that starts at row r, the offset r drops the diagonal of the whole product.
    pub fn no_diagonal_at(self, offset: i64) -> Self {
        Self { diagonal: Some(offset), ..self }
    }

    /// Keeps the values ≥ `threshold`, or ≤ under the monoid min. It drops NaN.
    pub fn threshold(self, threshold: T) -> Self {
        Self { threshold: Some(threshold), ..self }
    }

    /// Keeps each row's `k` largest values, or smallest under the monoid min. Ties go to the lower
    /// column. It drops NaN.
    pub fn top_k(self, k: usize) -> Self {
        Self { top_k: Some(k), ..self }
    }

    /// The rules for a product of this shape, which the mask must have.
    pub(super) fn rules(&self, shape: (usize, usize)) -> Result<Rules<T>> {
        let Self { mask, by_value, complement, diagonal, threshold, top_k } = *self;
        match mask {
            Some(mask) => Error::check_shape("mask", mask.shape(), shape)?,
            None if by_value || complement => {
                return Err(Error::InvalidArgument("by_value and complement need a mask".into()));
            }
            None => {}
        }
        threshold.map_or(Ok(()), |_| T::KIND.check_order("a threshold"))?;
        top_k.map_or(Ok(()), |_| T::KIND.check_order("top-k"))?;
        let mask = mask.map(|mask| mask.places(by_value)).transpose()?;
        Ok(Rules { mask, complement, diagonal, threshold, top_k })
    }
}

/// A matrix of any scalar, as a mask.
trait Mask: Debug + Sync {
    fn shape(&self) -> (usize, usize);
    fn places(&self, by_value: bool) -> Result<Pattern>;
}

impl<U: Scalar> Mask for Csr<U> {
    fn shape(&self) -> (usize, usize) {
        Csr::shape(self)
    }

    fn places(&self, by_value: bool) -> Result<Pattern> {
        if by_value { self.pattern().nonzero(self.values()) } else { Ok(self.pattern().clone()) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Semiring;
    use crate::reference::{matmul_panels, matmul_sieved};

    /// Checks what the sieve leaves of the picture `all`, as the product I · all.
    #[track_caller]
    fn check(semiring: &str, all: &str, sieve: Sieve<f32>, kept: &str) {
        let all = Csr::from_picture(all);
        let ones = (0..all.rows() as u32).map(|row| (row, row, 1.0));
        let identity = Csr::from_triplets(all.rows(), all.rows(), ones).unwrap();
        let c = matmul_sieved(&identity, &all, &semiring.parse().unwrap(), &sieve).unwrap();
        assert_eq!(c, Csr::from_picture(kept));
    }

    #[test]
    fn a_stored_zero_masks_by_structure_but_not_by_value() {
        let mask = Csr::<i32>::from_picture("0 .; . .");
        let sieve = Sieve::default().mask(&mask);
        check("plus-times", "1 2; 3 4", sieve, "1 .; . .");
        check("plus-times", "1 2; 3 4", sieve.complement(), ". 2; 3 4");
        check("plus-times", "1 2; 3 4", sieve.by_value(), ". .; . .");
        check("plus-times", "1 2; 3 4", sieve.by_value().complement(), "1 2; 3 4");
        let mask = Csr::<bool>::from_picture("true false; true true");
        check("plus-times", "1 2; . 4", sieve.mask(&mask).by_value(), "1 .; . 4");
    }

    #[test]
    fn a_thin_mask_picks_from_a_long_row() {
        let picture = |cell: &dyn Fn(u32) -> String| Vec::from_iter((0..80).map(cell)).join(" ");
        let only = |kept: &[u32]| {
            picture(&|at| if kept.contains(&at) { at.to_string() } else { ".".into() })
        };
        let (all, mask) =
            (only(&Vec::from_iter(1..80)), Csr::<u32>::from_picture(&only(&[0, 7, 79])));
        check("plus-times", &all, Sieve::default().mask(&mask), &only(&[7, 79]));
    }

    #[test]
    fn pruning_keeps_the_best_with_ties_to_the_lower_column_and_no_nan() {
        let (row, sieve) = ("2 NaN 5 -0 2 0 . 5", Sieve::default());
        check("plus-times", row, sieve.top_k(3), "2 . 5 . . . . 5");
        check("min-times", row, sieve.top_k(1), ". . . 0 . . . .");
        check("plus-times", row, sieve.top_k(9), "2 . 5 0 2 0 . 5");
        check("plus-times", row, sieve.top_k(0), ". . . . . . . .");
        check("plus-times", row, sieve.threshold(2.0), "2 . 5 . 2 . . 5");
        check("min-times", row, sieve.threshold(2.0), "2 . . 0 2 0 . .");
    }

    #[test]
    fn top_k_chooses_among_what_the_other_steps_leave() {
        let mask = Csr::<u32>::from_picture(". 1 . .; . . . .");
        let sieve = Sieve::default().top_k(1).threshold(3.0).no_diagonal().mask(&mask).complement();
        check("plus-times", "9 8 3 4; 1 9 2 .", sieve, ". . . 4; . . . .");
    }

    #[test]
    fn panels_count_the_diagonal_from_the_first_row_of_the_product() {
        let (a, b) = (Csr::<i32>::from_picture("1; 2"), Csr::from_picture("1 10"));
        let sieve = Sieve::default().no_diagonal();
        let panels = matmul_panels(&a, &b, &Semiring::PLUS_TIMES, &sieve, 1).unwrap();
        assert_eq!(panels.nnz(), 2);
        assert!(panels.map(Result::unwrap).eq([". 10", "2 ."].map(Csr::from_picture)));
    }

    #[test]
    fn a_block_says_where_its_diagonal_is() {
        let (all, sieve) = ("1 2 3; 4 5 6", Sieve::default());
        check("plus-times", all, sieve.no_diagonal_at(1), "1 . 3; 4 5 .");
        check("plus-times", all, sieve.no_diagonal_at(-1), "1 2 3; . 5 6");
        check("plus-times", all, sieve.no_diagonal_at(i64::MAX), all);
        check("plus-times", all, sieve.no_diagonal_at(1 << 32), all);
    }

    #[test]
    fn a_mask_must_be_there_and_have_the_shape_of_the_product() {
        let (a, b) = (Csr::<i32>::from_picture("1 1; 1 1"), Csr::from_picture("1 1 1; 1 1 1"));
        let refusal =
            |sieve| matmul_sieved(&a, &b, &Semiring::PLUS_TIMES, &sieve).unwrap_err().to_string();
        assert_eq!(refusal(Sieve::default().mask(&a)), "the mask is 2×2, but must be 2×3");
        assert!(refusal(Sieve::default().complement()).contains("need a mask"));
    }
}
