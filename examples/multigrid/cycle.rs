//! A V-cycle through all the levels, as one step.

use std::f64::consts::PI;

use wgsparse::{Context, DenseMatrix, Result, Step};

use crate::levels::Level;

/// Of Jacobi's method, on the way down and again on the way up.
const SWEEPS: u32 = 4;

/// A step that brings x from zero to about A⁻¹·b on the first of the levels, and its x. It smooths alike
/// before and after the coarser levels, so it is symmetric, as conjugate gradients need.
pub fn v_cycle(
    gpu: &Context,
    levels: &[Level],
    b: &DenseMatrix<f64>,
) -> Result<(Step, DenseMatrix<f64>)> {
    let Level { a, weights, transfers } = &levels[0];
    let zeros = |rows| gpu.zeros::<f64>(rows, 1).wait();
    let (mut x, mut ax) = (zeros(a.rows())?, zeros(a.rows())?);
    let product = a.matmul_dense(&x).step(&mut ax).wait()?;
    let weighted = |formula, sweep| {
        gpu.evaluate(formula).with("w", weights).with("b", b).constant("damping", damping(sweep))
    };
    let mut sweeps = Vec::new();
    for sweep in 1..=SWEEPS {
        let update = weighted("x + damping * w * (b - ax)", sweep).with("x", &x).with("ax", &ax);
        sweeps.push(gpu.chain([&product, &update.step(&mut x).wait()?])?);
    }

    // From zero, the first sweep needs no product.
    let mut steps = vec![weighted("damping * w * b", 1).step(&mut x).wait()?];
    steps.extend_from_slice(&sweeps[1..]);
    if let Some([p, p_t]) = transfers {
        let (mut residual, mut coarse_b) = (zeros(a.rows())?, zeros(p.cols())?);
        let (coarse_cycle, coarse_x) = v_cycle(gpu, &levels[1..], &coarse_b)?;
        steps.extend([
            product,
            gpu.evaluate("b - ax").with("b", b).with("ax", &ax).step(&mut residual).wait()?,
            p_t.matmul_dense(&residual).step(&mut coarse_b).wait()?,
            coarse_cycle,
            p.matmul_dense(&coarse_x).beta(1.0).step(&mut x).wait()?,
        ]);
        steps.extend(sweeps);
    }
    Ok((gpu.chain(&steps)?, x))
}

/// 1 over a root of Chebyshev's polynomial of the fourth kind, which the sweeps then apply to the error.
/// Lottes proposed it as a smoother, for which only an upper bound of the eigenvalues is needed.
fn damping(sweep: u32) -> f64 {
    (PI * f64::from(sweep) / f64::from(2 * SWEEPS + 1)).sin().powi(-2)
}
