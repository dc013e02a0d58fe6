//! The levels of smoothed aggregation, after Vaněk, Mandel and Brezina.

use wgsparse::{Context, DenseMatrix, Matrix, Monoid, Operator, Result};

use crate::aggregates::aggregates;

/// On the finest level, a link is strong if it is this part of the geometric mean of its ends' diagonals.
const STRENGTH: f64 = 0.02;
/// Of the sweep that smooths the aggregates. It exceeds the usual 4/3, since the weights are cautious.
const DAMPING: f64 = 5.0 / 3.0;

pub struct Level {
    pub a: Matrix<f64>,
    /// The diagonal W of ℓ₁-Jacobi, after Baker, Falgout, Kolev and Yang: 1 over each row's sum of
    /// magnitudes. No eigenvalue of W·A exceeds 1, so none has to be estimated.
    pub weights: DenseMatrix<f64>,
    /// The prolongation P from the next level, and Pᵀ. The coarsest level has none.
    pub transfers: Option<[Matrix<f64>; 2]>,
}

/// From the finest, which has `a`, to one with no strong link. That often has a single unknown.
pub fn levels(gpu: &Context, mut a: Matrix<f64>) -> Result<Vec<Level>> {
    let (mut levels, mut strength) = (Vec::new(), STRENGTH);
    loop {
        let sums = a.map("abs(a)", None).wait()?.reduce_rows(Monoid::Plus).wait()?;
        let weights = gpu.evaluate("select(sum > 0, 1 / sum, 0)").with("sum", &sums).wait()?;
        let Some(tentative) = aggregates(gpu, &strong_links(&a, strength)?)? else {
            levels.push(Level { a, weights, transfers: None });
            return Ok(levels);
        };

        let weighted = a.scale_rows(&weights, Operator::Times).wait()?;
        let sweep = weighted.map("(row == column) - b * a", DAMPING).wait()?;
        let p = sweep.matmul(&tentative).wait()?;
        let p_t = p.transpose().wait()?;
        let coarse = p_t.matmul(&a.matmul(&p).wait()?).wait()?;
        levels.push(Level { a, weights, transfers: Some([p, p_t]) });
        // A coarser row has more links, and so weaker ones.
        (a, strength) = (coarse, strength / 2.0);
    }
}

/// The magnitudes of at least `strength`, once `a` is scaled to a diagonal of ones.
fn strong_links(a: &Matrix<f64>, strength: f64) -> Result<Matrix<f64>> {
    let (diagonal, scale) = (a.diagonal().wait()?, "abs(a) / sqrt(b)");
    let scaled = a.scale_rows(&diagonal, scale).wait()?.scale_columns(&diagonal, scale).wait()?;
    scaled.select_values("a >= b", strength).wait()
}
